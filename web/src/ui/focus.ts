/** Let the up and down arrows go through the controls of a list or a menu. */
export function moveFocus(event: KeyboardEvent, selector = "button"): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const controls = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(`:is(${selector}):enabled`)];
  controls.at((controls.indexOf(document.activeElement as HTMLElement) + step) % controls.length)?.focus();
  event.preventDefault();
}
