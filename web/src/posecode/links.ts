/**
 * Posecode's share links: `#doc=` and the document's UTF-8 in unpadded base64url.
 * Ours also say `?bytes=` before that, so that one that has lost its end can be told from a whole one.
 */

import { Refusal } from "../server/client";

const MOST_CHARACTERS = 8000;

export interface Linked {
  text: string;
  /** That the text is not, or may not be, the whole document */
  warning?: string;
}

export function linkTo(text: string): string {
  if ([...text].length > MOST_CHARACTERS)
    throw new Refusal("a link holds up to 8,000 characters; share the file instead");
  const bytes = new TextEncoder().encode(text);
  const code = btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
  return `${location.origin}/?bytes=${bytes.length}#doc=${code}`;
}

/** The document in a link to any site. Nothing is fetched. */
export function documentIn(link: string): Linked {
  const encoded = link.match(/#doc=([^&]+)/)?.[1];
  if (!encoded) throw new Refusal("that link has no document in it; a Posecode link ends in #doc= and a code");
  let code: string;
  let bytes: Uint8Array;
  let text: string;
  try {
    code = decodeURIComponent(encoded).replace(/[\s=]/g, "").replaceAll("-", "+").replaceAll("_", "/");
    bytes = Uint8Array.from(atob(code.length % 4 === 1 ? code.slice(0, -1) : code), (each) => each.charCodeAt(0));
    // As a stream, which leaves out half a character at the end.
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true }).replace(/\r\n?/g, "\n");
  } catch {
    throw new Refusal("that link is damaged; ask for it again");
  }
  const whole = Number(link.match(/^[^#]*[?&]bytes=(\d+)/)?.[1]);
  if (bytes.length < whole) {
    const share = Math.floor((100 * bytes.length) / whole);
    return { text, warning: `This link was cut short, and holds only ${share}% of the document. Ask for it again.` };
  }
  if (whole || (text.endsWith("\n") && btoa(atob(code.length % 4 === 1 ? "" : code)).startsWith(code))) return { text };
  return { text, warning: "This link may have been cut short. Check that the document's last line is its true end." };
}
