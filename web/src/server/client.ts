/** Talking to the server. apps/studio/exchange.py is the other end. */

import { computed, type Signal, signal } from "@preact/signals";
import { sentence } from "../ui/words";
import { packets, unpack } from "./packet";
import { token } from "./token";
import type { Routes } from "./wire";

/** wire.ts is generated from the routes' Python annotations, by `npm run --prefix web wire`. */
export type Route = keyof Routes;
export type Request<R extends Route> = Routes[R]["request"];
export type Answer<R extends Route> = Routes[R]["answer"];
export type SlowRoute = { [R in Route]: Routes[R]["slow"] extends true ? R : never }[Route];
type QuickRoute = Exclude<Route, SlowRoute>;

/** The server's own words for why it did not do something. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 422,
    readonly revision: string | null = null,
  ) {
    super(sentence(message));
  }
}

export interface Job {
  label: string;
  share: Signal<number | null>;
  cancel(): void;
}

/** The long work in progress, which the status bar shows. */
export const jobs = signal<Job[]>([]);
/** Why the server cannot be used, while it cannot. */
export const outage = signal<string | null>(null);
export const reachable = computed(() => !outage.value);

const UNREACHABLE = 'the studio is not running; start "posewright studio" again. Unsaved work is kept in this browser';

export function isCancelled(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

async function post(route: string, body: BodyInit, options: RequestInit): Promise<Response> {
  const headers = { Authorization: `Bearer ${token()}` };
  const response = await fetch(`/api${route}`, { method: "POST", headers, body, ...options }).catch((error) => {
    if (isCancelled(error)) throw error;
    return Response.json({ error: UNREACHABLE }, { status: 503 });
  });
  if (response.ok) {
    outage.value = null;
    return response;
  }
  const { error, revision } = await response.json().catch(() => ({ error: response.statusText }));
  const refusal = new Refusal(error, response.status, revision);
  if (response.status === 401 || response.status === 503) outage.value = refusal.message;
  throw refusal;
}

/** Ask a `quick` route. */
export async function call<R extends QuickRoute>(route: R, body: Request<R>, signal?: AbortSignal): Promise<Answer<R>> {
  return unpack(await (await post(route, JSON.stringify(body), { signal })).arrayBuffer());
}

/** Tell a `quick` route something as the page closes. A browser sends only so much then, and gives no answer. */
export function callOnLeaving<R extends QuickRoute>(route: R, body: Request<R>): void {
  post(route, JSON.stringify(body), { keepalive: true }).catch(() => {});
}

/** Show long work in the status bar under `label`, where it can be cancelled. */
export async function asJob<T>(label: string, abort: AbortController, task: (job: Job) => Promise<T>): Promise<T> {
  const job: Job = { label, share: signal(null), cancel: () => abort.abort() };
  jobs.value = [...jobs.peek(), job];
  try {
    return await task(job);
  } finally {
    jobs.value = jobs.peek().filter((each) => each !== job);
  }
}

/** Ask a `slow` route, as a job. */
export function work<R extends SlowRoute>(
  label: string,
  route: R,
  body: Request<R>,
  abort = new AbortController(),
): Promise<Answer<R>> {
  return asJob(label, abort, async ({ share }) => {
    const stream = (await post(route, JSON.stringify(body), { signal: abort.signal })).body;
    let last: { progress?: number | null; result?: Answer<R>; error?: string } = {};
    try {
      for await (last of packets<typeof last>(stream ?? new ReadableStream())) share.value = last.progress ?? null;
    } catch {
      // The stream was cut: by a cancellation, or by the server's going.
    }
    abort.signal.throwIfAborted();
    if ("result" in last) return last.result as Answer<R>;
    throw new Refusal(last.error ?? UNREACHABLE);
  });
}

/** Write a file whole, and return its revision. Unless the file on disk is `over`, or absent, this is refused with 409. */
export async function writeFile(
  path: string,
  data: string | Blob,
  over: string | null,
  signal?: AbortSignal,
): Promise<string> {
  const query = new URLSearchParams(over ? { path, over } : { path });
  return unpack<string>(await (await post(`/files/write?${query}`, data, { signal })).arrayBuffer());
}

/** Open a WebSocket route. Read its packets with `unpack`. */
export function openSocket(route: string): WebSocket {
  const socket = new WebSocket(`ws://${location.host}/api${route}?${new URLSearchParams({ token: token() })}`);
  socket.binaryType = "arraybuffer";
  return socket;
}
