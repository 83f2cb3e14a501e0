import { expect, test } from "vitest";
import { History } from "./history";

test("edits of one group are one step, until an undo ends the group", () => {
  const [history, drag] = [new History("a"), {}];
  for (const value of ["b", "c"]) history.edit(value, drag);
  history.undo();
  expect(history.value.value).toBe("a");
  history.redo();
  history.edit("d", drag);
  history.undo();
  expect(history.value.value).toBe("c");
});

test("an edit after an undo leaves nothing to redo", () => {
  const history = new History("a");
  history.edit("b");
  history.undo();
  history.edit("c");
  expect(history.canRedo.value).toBe(false);
});
