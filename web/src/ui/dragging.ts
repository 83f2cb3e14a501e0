/** Follow the pointer that went down in `start` until it is let go, wherever it goes. */
export function drag(start: PointerEvent, move: (event: PointerEvent) => void, end?: () => void): void {
  const done = new AbortController();
  const options = { signal: done.signal };
  const finish = () => {
    done.abort();
    end?.();
  };
  addEventListener("pointermove", (event) => event.pointerId === start.pointerId && move(event), options);
  addEventListener("pointerup", finish, options);
  addEventListener("pointercancel", finish, options);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
