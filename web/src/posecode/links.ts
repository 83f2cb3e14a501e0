/** Posecode's share links: `#doc=` and the document's UTF-8 in unpadded base64url. */

import { Refusal } from "../server/client";

const MOST_CHARACTERS = 8000;

export function linkTo(text: string): string {
  if ([...text].length > MOST_CHARACTERS)
    throw new Refusal("a link holds up to 8,000 characters; share the file instead");
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(text)));
  return `${location.origin}/#doc=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** The document in a link to any site. Nothing is fetched. */
export function documentIn(link: string): string {
  const encoded = link.match(/#doc=([^&]+)/)?.[1];
  if (!encoded) throw new Refusal("that link has no document in it; a Posecode link ends in #doc= and a code");
  try {
    const base64 = decodeURIComponent(encoded).replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Refusal("that link is damaged, perhaps cut short; ask for it again");
  }
}
