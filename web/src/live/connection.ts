/** The line to one run. apps/studio/live_runs.py is the other end. */

import { signal } from "@preact/signals";
import { openSocket } from "../server/client";
import { unpack } from "../server/packet";
import type { Triple } from "../world/data";

const GONE = 4404;
const RETRY_MS = { first: 250, most: 4000 };

/** Every bone's offset and rotation in its parent's space, Y up, in the character's own metres. */
export interface Poses {
  frames: number;
  offsets: Float32Array;
  rotations: Float32Array;
}

export interface SceneEvent {
  at: number;
  event: "sequence_started" | "target_reached" | "sequence_finished";
  name: string;
  instance: string;
  miss_cm: number | null;
  impossible: string | null;
}

export interface Frame {
  seconds: number;
  position: Triple;
  state: string;
  bearing: [boolean, boolean];
  replaying: boolean;
  pose: Poses;
  /** The latest ones, whenever there is a new one */
  events?: SceneEvent[];
  overlays?: { context: Poses; targets: Poses | null; blend: Poses | null; probe: Float32Array };
}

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
  ask(asked: object): void {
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
