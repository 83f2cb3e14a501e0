import { batch, signal } from "@preact/signals";

/** A clock over one clip. It asks for animation frames only while it plays. */
export class Playback {
  readonly seconds = signal(0);
  readonly time = signal(0);
  readonly playing = signal(false);
  readonly speed = signal(1);
  /** How many times it plays through before it stops */
  readonly repeats = signal(Number.POSITIVE_INFINITY);
  /** Counted from 1 */
  readonly lap = signal(1);
  private frame = 0;

  play(): void {
    if (this.playing.peek() || !this.seconds.peek()) return;
    if (this.time.peek() >= this.seconds.peek() && this.lap.peek() >= this.repeats.peek()) this.rewind();
    this.playing.value = true;
    let last: number | undefined;
    const tick = (now: number) => {
      this.frame = requestAnimationFrame(tick);
      // A hidden tab gets no frames, and should not leap when it comes back.
      this.advance(Math.min((now - (last ?? now)) / 1000, 0.5) * this.speed.peek());
      last = now;
    };
    this.frame = requestAnimationFrame(tick);
  }

  /** Unless the user has asked for less motion. */
  autoplay(): void {
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.play();
  }

  pause(): void {
    cancelAnimationFrame(this.frame);
    this.playing.value = false;
  }

  toggle(): void {
    if (this.playing.peek()) this.pause();
    else this.play();
  }

  /** It pauses too. */
  seek(time: number): void {
    this.pause();
    this.time.value = Math.min(Math.max(time, 0), this.seconds.peek());
  }

  rewind(): void {
    this.time.value = 0;
    this.lap.value = 1;
  }

  setLength(seconds: number): void {
    this.seconds.value = seconds;
    if (!seconds || this.time.peek() > seconds) this.time.value = seconds;
    if (!seconds) this.pause();
  }

  private advance(by: number): void {
    const seconds = this.seconds.peek();
    const time = this.time.peek() + by;
    const lap = this.lap.peek() + Math.floor(time / seconds);
    if (lap > this.repeats.peek()) this.seek(seconds);
    else
      batch(() => {
        this.time.value = time % seconds;
        this.lap.value = lap;
      });
  }
}
