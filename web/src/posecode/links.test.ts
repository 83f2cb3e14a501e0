import { expect, test } from "vitest";
import { documentIn, linkTo } from "./links";

const TEXT = 'posecode exercise "Plié 🙂"\n  step "Down" 1s flow:\n    knees: flex 90\n';
const LINK = linkTo(TEXT);
const START = LINK.indexOf("#doc=") + "#doc=".length;

test.each([TEXT, TEXT.trimEnd()])("a whole link gives its document and no warning", (text) => {
  expect(documentIn(linkTo(text))).toEqual({ text });
});

test("a link that is cut anywhere gives the start of its document and a warning", () => {
  for (let end = START + 1; end < LINK.length; end++) {
    const { text, warning } = documentIn(LINK.slice(0, end));
    expect([TEXT.startsWith(text), warning]).toEqual([true, expect.stringContaining("was cut short")]);
  }
});

test("a link that does not give its length is doubted unless it ends as a document does", () => {
  const plain = `https://example.org/#doc=${LINK.slice(START)}`;
  expect(documentIn(plain)).toEqual({ text: TEXT });
  for (let cut = 1; cut < 20; cut++) expect(documentIn(plain.slice(0, -cut)).warning).toContain("may have been cut");
});

test("a link that a mail program has wrapped still opens", () => {
  expect(documentIn(`${LINK.slice(0, START + 30)}\r\n ${LINK.slice(START + 30)}`)).toEqual({ text: TEXT });
});
