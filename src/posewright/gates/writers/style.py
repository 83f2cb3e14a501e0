"""The look of every report page."""

STYLE = """
:root {
  color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif;
  --paper: light-dark(#f6f6f3, #16181c); --card: light-dark(#fff, #1f2228); --line: light-dark(#dfdfda, #343841);
  --ink: light-dark(#1c1e22, #e8e9ec); --faint: light-dark(#5f636b, #a1a6b0);
}
.pass { --tone: light-dark(#17703a, #6fd394); } .note { --tone: light-dark(#8a5a00, #f0c060); }
.fail { --tone: light-dark(#b3261e, #ff8a80); } .skip { --tone: var(--faint); }
body { max-width: 66rem; margin: 2.5rem auto 4rem; padding: 0 1.25rem; background: var(--paper); color: var(--ink); }
h1, p, li, figcaption { overflow-wrap: anywhere; }
h1 { margin: .2rem 0; font-size: 2rem; line-height: 1.2; }
h2 { margin: 2.6rem 0 .7rem; font-size: 1.2rem; }
h3 { margin: 0 0 .4rem; font-size: 1.05rem; line-height: 1.35; }
a { color: inherit; }
header p { margin: 0; color: var(--faint); }
.outcome { margin: 1.1rem 0; padding: .7rem 1rem; border-left: 4px solid var(--tone); background: var(--card); }
.badge {
  display: inline-block; min-width: 2.6em; padding: .1em .6em; border-radius: 1em; text-align: center;
  font-size: .72rem; font-weight: 700; letter-spacing: .04em; text-transform: uppercase;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 14%, transparent);
}
figure { margin: 0; }
img { display: block; width: 100%; height: auto; }
.overview img { border-radius: .5rem; }
figcaption { display: flex; justify-content: space-around; padding-top: .3rem; font-size: .8rem; color: var(--faint); }
.wide { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .92rem; font-variant-numeric: tabular-nums; }
th, td { padding: .45rem .9rem .45rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { font-size: .78rem; font-weight: 600; color: var(--faint); }
.summary td:not(:last-child) { white-space: nowrap; }
.summary td:last-child { min-width: 16rem; font-size: .82rem; color: var(--faint); }
article {
  display: grid; grid-template-columns: 3fr 2fr; margin: 1rem 0; overflow: hidden; break-inside: avoid;
  border: 1px solid var(--line); border-radius: .5rem; background: var(--card);
}
article > div { padding: 1rem 1.2rem; }
article > div:only-child { grid-column: span 2; }
article p { margin: .5rem 0; font-size: .92rem; }
.amount { font-size: 1.6rem; font-weight: 650; color: var(--tone); }
.aside { font-size: .82rem; font-weight: 400; color: var(--faint); }
ul { margin: 0; padding-left: 1.2rem; } li { margin: .25rem 0; font-size: .92rem; }
@media (max-width: 46rem) {
  article { display: block; }
  .summary tr { display: grid; grid-template-columns: 3fr 2fr 2fr 4rem; border-bottom: 1px solid var(--line); }
  .summary th, .summary td:nth-child(n) { padding: .3rem .3rem 0 0; border: 0; white-space: normal; }
  .summary td:last-child { grid-column: span 4; padding: 0 0 .4rem; }
  .summary th:last-child { display: none; }
  .summary td:last-child::before { content: "Not looked at: "; }
}
"""
