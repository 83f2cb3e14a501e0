/** The names, cues and comments that mirroring changes. Whether "right" names a side is a guess, so the user is asked. */

export interface Rewording {
  /** From 0 */
  line: number;
  before: string;
  after: string;
}

/** From its first quote or comment to its end. Only the language's own words come before. */
function proseOf(line: string): string {
  return line.slice(line.search(/["#]|$/));
}

/** Both texts are laid out, and so have the same lines. */
export function rewordings(plain: string, mirrored: string): Rewording[] {
  const lines = mirrored.split("\n");
  return plain
    .split("\n")
    .map((each, line) => ({ line, before: proseOf(each), after: proseOf(lines[line] ?? "") }))
    .filter(({ before, after }) => before !== after);
}

export function withoutRewordings(mirrored: string, refused: Rewording[]): string {
  const lines = mirrored.split("\n");
  for (const { line, before, after } of refused) lines[line] = lines[line].slice(0, -after.length) + before;
  return lines.join("\n");
}
