import { expect, test } from "vitest";
import { rewordings, withoutRewordings } from "./rewording";

test("a refused rewording keeps its words, and its joint is still mirrored", () => {
  const plain = 'knee_left: flex 9  # the left one\nhip_left: flex 5\ncue "Left foot"';
  const mirrored = 'knee_right: flex 9  # the right one\nhip_right: flex 5\ncue "Right foot"';
  const found = rewordings(plain, mirrored);
  expect(found.map(({ line }) => line)).toEqual([0, 2]);
  expect(withoutRewordings(mirrored, [found[0]])).toBe(mirrored.replace("the right one", "the left one"));
});
