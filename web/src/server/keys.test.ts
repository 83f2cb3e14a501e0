import { signal } from "@preact/signals";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { routes } from "../testing/server";
import { Refusal } from "./client";
import { Derived, followKey, lookAtDisk } from "./keys";

let disk: Record<string, string>;
let stop = () => {};
const name = signal<string | null>("a");

beforeEach(() => {
  disk = { a: "first", b: "other" };
  name.value = "a";
  routes["/key"] = ({ mesh }) => disk[mesh];
});
afterEach(() => stop());

function followed(onRequest = false, read = async (file: string) => disk[file]) {
  const make = vi.fn(read);
  const derived = new Derived({ asked: () => name.value, inputs: (mesh) => ({ mesh }), make, onRequest });
  stop = derived.follow();
  return { derived, make };
}

test("a result is made again when its file changes, and only then", async () => {
  const { derived, make } = followed();
  expect(await derived.current()).toBe("first");
  await lookAtDisk();
  expect(make).toHaveBeenCalledTimes(1);
  disk.a = "second";
  dispatchEvent(new Event("focus"));
  await vi.waitFor(() => expect(derived.value.value).toBe("second"));
});

test("a result is withdrawn the moment that another is asked for", async () => {
  const { derived } = followed();
  await derived.current();
  name.value = "b";
  expect([derived.value.value, derived.last.value?.value]).toEqual([null, "first"]);
  expect(await derived.current()).toBe("other");
});

test("a slow answer to an earlier question never replaces a later one", async () => {
  let finish = (_: string) => {};
  const slow = new Promise<string>((resolve) => (finish = resolve));
  const { derived, make } = followed(false, async (file) => (file === "a" ? slow : disk[file]));
  await vi.waitFor(() => expect(make).toHaveBeenCalled());
  name.value = "b";
  await derived.current();
  finish("late");
  await lookAtDisk();
  expect([derived.value.value, derived.last.value?.value]).toEqual(["other", "other"]);
});

test("a refusal stands until its file changes", async () => {
  const { derived, make } = followed(false, async (file) => {
    if (disk[file] === "first") throw new Refusal("it is damaged");
    return disk[file];
  });
  await vi.waitFor(() => expect(derived.failure.value?.error?.message).toBe("It is damaged"));
  await lookAtDisk();
  expect(make).toHaveBeenCalledTimes(1);
  disk.a = "mended";
  await lookAtDisk();
  await vi.waitFor(() => expect([derived.value.value, derived.failure.value]).toEqual(["mended", null]));
});

test("a result that is made on request is dropped when its file changes", async () => {
  const { derived, make } = followed(true);
  await lookAtDisk();
  expect(make).not.toHaveBeenCalled();
  expect(await derived.current()).toBe("first");
  disk.a = "second";
  await lookAtDisk();
  expect([derived.value.value, make.mock.calls.length]).toEqual([null, 1]);
});

test("a follower is told each key once", async () => {
  const told: string[] = [];
  stop = followKey(
    () => ({ mesh: name.value }),
    (key) => told.push(key),
  );
  await lookAtDisk();
  await lookAtDisk();
  disk.a = "second";
  await lookAtDisk();
  expect(told).toEqual(["first", "second"]);
});
