import { beforeEach, expect, test, vi } from "vitest";
import type { Draft, DraftChange } from "../server/wire";
import { locks, routes } from "../testing/server";

/** What the user answers, in order, and the titles of what was asked */
const user = vi.hoisted(() => ({ answers: [] as string[], asked: [] as string[] }));
vi.mock("../ui/dialogs", () => ({
  async ask(title: string) {
    user.asked.push(title);
    return user.answers.shift();
  },
  askText: async ({ value, accept }: { value: string; accept(text: string): unknown }) =>
    (await accept(value)) && value,
}));

/** A file's text is its revision too. */
let disk: Record<string, string>;
let kept: Map<string, Draft>;

function keepDrafts({ keep, drop }: DraftChange): void {
  if (keep) kept.set(keep.id, keep);
  for (const { id, serial } of drop) if ((kept.get(id)?.serial ?? 0) <= serial) kept.delete(id);
}

beforeEach(() => {
  [disk, kept, user.answers, user.asked] = [{ "a.txt": "one" }, new Map(), [], []];
  localStorage.clear();
  locks.clear();
  routes["/files/list"] = () => Object.keys(disk);
  routes["/files/revision"] = ({ path }) => disk[path];
  routes["/files/read"] = ({ path }) => ({ text: disk[path], revision: disk[path] });
  routes["/files/write"] = (text, query) => {
    const path = query.get("path") ?? "";
    if ((disk[path] ?? null) !== query.get("over"))
      return Response.json({ error: "changed", revision: disk[path] }, { status: 409 });
    disk[path] = text;
    return text;
  };
  routes["/drafts/list"] = () => [...kept.values()].reverse();
  routes["/drafts/change"] = keepDrafts;
});

async function load() {
  vi.resetModules();
  const [{ OpenDocument }, { refreshDrafts }, { notices }] = [
    await import("./document"),
    await import("./drafts"),
    await import("../ui/notices"),
  ];
  const asIs = (text: string) => text;
  const text = new OpenDocument({ noun: "note", suffix: ".txt", initial: "blank", parse: asIs, print: asIs });
  const keptValues = () => refreshDrafts().then(() => [...kept.values()].map(({ value }) => value).sort());
  const type = (value: string) => {
    text.edit(value);
    return keptValues();
  };
  return { text, type, keptValues, notices };
}

function newTab() {
  sessionStorage.clear();
  return load();
}

async function tabOn(path: string) {
  const tab = await newTab();
  await tab.text.open(path);
  return tab;
}

const closeTabs = () => locks.clear();

test("a new tab leaves alone the draft that another has open", async () => {
  await (await newTab()).type("first");
  const second = await newTab();
  expect(second.text.value.value).toBe("blank");
  expect(await second.type("second")).toEqual(["first", "second"]);
});

test("a document has one draft through a restart, and none once it is saved", async () => {
  await (await tabOn("a.txt")).type("two");
  closeTabs();
  localStorage.clear();
  const { text, type, keptValues } = await newTab();
  expect([text.path.value, text.value.value]).toEqual(["a.txt", "two"]);
  expect(await type("three")).toEqual(["three"]);
  await text.save();
  expect([await keptValues(), disk["a.txt"]]).toEqual([[], "three"]);
});

test("a draft that a new tab only showed is kept, without a question, when another document is opened", async () => {
  await (await newTab()).type("first");
  closeTabs();
  const { text, keptValues } = await newTab();
  await text.start("example");
  expect([user.asked, await keptValues()]).toEqual([[], ["first"]]);
});

test("a duplicated tab goes on from the draft without taking it away", async () => {
  await (await newTab()).type("first");
  expect(await (await load()).type("second")).toEqual(["first", "second"]);
});

test("a draft that a studio on another port took is written again on return", async () => {
  const first = await newTab();
  await first.type("first");
  closeTabs(); // Another port does not see the locks.
  await (await newTab()).type("second");
  await first.keptValues();
  first.text.checkDraft();
  expect(await first.keptValues()).toEqual(["first", "second"]);
});

test.each([
  ["Discard", "one"],
  ["Keep a draft", "two"],
])("after %s, the file opens as %s", async (answer, value) => {
  const { text, type } = await tabOn("a.txt");
  await type("two");
  user.answers = [answer];
  await text.start("another");
  await text.open("a.txt");
  expect(text.value.value).toBe(value);
});

test("what is typed while the server is away reaches it at the next start", async () => {
  const { type } = await newTab();
  routes["/drafts/change"] = () => Response.json({ error: "gone" }, { status: 503 });
  expect(await type("offline")).toEqual([]);
  closeTabs();
  routes["/drafts/change"] = keepDrafts;
  const { text, keptValues } = await newTab();
  expect([text.value.value, await keptValues()]).toEqual(["offline", ["offline"]]);
});

test("a reload from disk is announced, and a save that would undo it asks, even after the page is reloaded", async () => {
  const { text, notices, keptValues } = await tabOn("a.txt");
  disk["a.txt"] = "theirs";
  await text.checkDisk();
  expect([text.value.value, notices.value[0].text]).toEqual(["theirs", expect.stringContaining("loaded again")]);
  text.undo();
  expect([await text.save(), user.asked.length]).toEqual([false, 1]);
  await keptValues();
  const again = (await load()).text;
  expect([await again.save(), disk["a.txt"]]).toEqual([false, "theirs"]);
  user.answers = ["Overwrite"];
  await again.save();
  again.edit("later");
  expect([await again.save(), user.asked.length, disk["a.txt"]]).toEqual([true, 3, "later"]);
});

test("edits on top of a reload are saved without a question", async () => {
  const { text } = await tabOn("a.txt");
  disk["a.txt"] = "theirs";
  await text.checkDisk();
  text.undo();
  text.redo();
  text.edit("theirs and mine");
  expect([await text.save(), user.asked]).toEqual([true, []]);
});

test("Keep mine holds until the file changes again", async () => {
  const { text } = await tabOn("a.txt");
  text.edit("mine");
  const staleAfter = (written: string) => {
    disk["a.txt"] = written;
    return text.checkDisk().then(() => text.stale.value);
  };
  expect(await staleAfter("theirs")).toBe(true);
  text.keepMine();
  expect([await staleAfter("theirs"), await staleAfter("again"), await staleAfter("mine")]).toEqual([
    false,
    true,
    false,
  ]);
});

test("Save a copy offers a free name, and the document stays that of its own file", async () => {
  const { text } = await tabOn("a.txt");
  text.edit("mine");
  disk = { "a.txt": "theirs", "a-copy.txt": "older" };
  user.answers = ["Save a copy"];
  await text.save();
  expect(disk).toEqual({ "a.txt": "theirs", "a-copy.txt": "older", "a-copy-2.txt": "mine" });
  expect(text.path.value).toBe("a.txt");
});
