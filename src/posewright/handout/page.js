// Plays the exercise that is in view, marks its current step, and remembers today's ticks on this device.
const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
const watcher = new IntersectionObserver(
  (changes) => {
    for (const { target, intersectionRatio } of changes) {
      if (intersectionRatio < 0.5) target.pause();
      else if (!calm) target.play().catch(() => {}); // A phone that saves power waits for a tap.
    }
  },
  { threshold: 0.5 },
);
for (const article of document.querySelectorAll("article")) {
  const video = article.querySelector("video");
  watcher.observe(video);
  video.addEventListener("timeupdate", () => {
    for (const step of article.querySelectorAll("li")) {
      const now = video.currentTime >= step.dataset.start && video.currentTime < step.dataset.end;
      step.setAttribute("aria-current", now ? "step" : "false");
    }
  });
}

const boxes = [...document.querySelectorAll("input")];
const key = `posewright-programme-${document.body.dataset.programme}`;
const today = () => new Date().toDateString();
function showTicks() {
  try {
    const kept = JSON.parse(localStorage.getItem(key));
    if (kept?.version !== 1) return;
    for (const [index, box] of boxes.entries()) box.checked = kept.day === today() && kept.ticks[index];
  } catch {} // A browser may keep nothing for a file. The boxes still tick.
}
showTicks();
document.addEventListener("visibilitychange", showTicks);
document.addEventListener("change", () => {
  try {
    localStorage.setItem(key, JSON.stringify({ version: 1, day: today(), ticks: boxes.map((box) => box.checked) }));
  } catch {}
});
