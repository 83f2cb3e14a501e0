/** The line to one run. apps/studio/live_runs.py is the other end. */

import { signal } from "@preact/signals";
import { openSocket } from "../server/client";
import { unpack } from "../server/packet";
import type { LiveFrame as Frame, LiveRunsAsked } from "../server/wire";

export type { Event as SceneEvent, LiveFrame as Frame, Poses } from "../server/wire";

const GONE = 4404;
const RETRY_MS = { first: 250, most: 4000 };

interface Listener {
  onFrame(frame: Frame): void;
  /** The run cannot go on. */
  onError(message: string): void;
  /** The server no longer has the run. */
  onGone(): void;
}

/** If the line drops, it is made again, and the run goes on from where it was. */
export class Connection {
  readonly dropped = signal(false);
  private socket?: WebSocket;
  private asked = "";
  private retry = 0;
  private wait = RETRY_MS.first;

  constructor(
    readonly run: string,
    private readonly listener: Listener,
  ) {}

  /** The first call opens the line. */
  ask(asked: LiveRunsAsked): void {
    const text = JSON.stringify(asked);
    if (text === this.asked) return;
    this.asked = text;
    if (!this.socket) this.open();
    else if (this.socket.readyState === WebSocket.OPEN) this.socket.send(text);
  }

  close(): void {
    clearTimeout(this.retry);
    const { socket } = this;
    if (!socket) return;
    Object.assign(socket, { onopen: () => socket.close(), onmessage: null, onclose: null });
    if (socket.readyState === WebSocket.OPEN) socket.close();
  }

  private open(): void {
    const socket = openSocket(`/live/runs/${this.run}`);
    this.socket = socket;
    socket.onopen = () => socket.send(this.asked);
    socket.onmessage = ({ data }) => {
      const message = unpack<Frame | { error: string }>(data);
      this.dropped.value = false;
      this.wait = RETRY_MS.first;
      if ("error" in message) {
        this.close();
        this.listener.onError(message.error);
      } else this.listener.onFrame(message);
    };
    socket.onclose = ({ code }) => {
      if (code === GONE) return this.listener.onGone();
      this.dropped.value = true;
      this.retry = setTimeout(() => this.open(), this.wait);
      this.wait = Math.min(2 * this.wait, RETRY_MS.most);
    };
  }
}
