import { expect, test } from "vitest";
import { routes } from "../testing/server";
import { call } from "./client";
import { latest } from "./pacing";

test("of the requests made while one is on its way, only the last is sent", async () => {
  const asked: string[] = [];
  routes["/files/revision"] = ({ path }) => asked.push(path);
  const ask = latest(async (path: string) => void (await call("/files/revision", { path })));
  await Promise.all(["a", "b", "c"].map((path) => ask(path)));
  expect(asked).toEqual(["a", "c"]);
});
