import { expect, test } from "vitest";
import { routes } from "../testing/server";
import { call } from "./client";
import { latest } from "./pacing";

test("of the requests made while one is on its way, only the last is sent", async () => {
  const asked: number[] = [];
  routes["/count"] = ({ count }) => asked.push(count);
  const ask = latest((count: number) => call<void>("/count", { count }));
  await Promise.all([1, 2, 3].map((count) => ask(count)));
  expect(asked).toEqual([1, 3]);
});
