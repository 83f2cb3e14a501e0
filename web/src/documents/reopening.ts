/** Which document a workspace has when the page loads. */

import type { DocumentKind } from "./document";
import { type Draft, DraftKeeper, drafts, openElsewhere } from "./drafts";
import { forget, keep, recall, recallFrom } from "./memory";

export interface OnDisk<T> {
  path: string | null;
  /** Null until there is a file. */
  revision: string | null;
  /** The value as it was opened or last saved. */
  saved: T;
}

export interface Opened<T> {
  disk: OnDisk<T>;
  value: T;
  /** The one that the value came from */
  draft?: Draft;
  behind?: boolean;
  /** The draft is another tab's, and the user did not ask for it. */
  borrowed?: boolean;
}

/** What a tab has open. An `OpenDocument` keeps it as `open:NOUN`. */
interface Place<T> {
  disk: OnDisk<T>;
  draft: string | null;
}

export function openedFrom<T>(draft: Draft): Opened<T> {
  const { path, revision, saved, value, behind } = draft;
  return { disk: { path, revision, saved: saved as T }, value: value as T, draft, behind };
}

/** A reloaded tab has what it had. A new one has the newest draft that no tab has open, or else the last file. */
export function lastOpened<T>(kind: DocumentKind<T>): Opened<T> {
  migrate(kind);
  const name = `open:${kind.noun}`;
  const own = recallFrom<Place<T>>(sessionStorage, name);
  const isLeft = ({ id, noun, owner }: Draft) =>
    noun === kind.noun && (!kind.owner || owner === kind.owner.path()) && !openElsewhere.peek().has(id);
  const draft = drafts.peek().find(own ? ({ id }) => id === own.draft : isLeft);
  if (draft) return { ...openedFrom<T>(draft), borrowed: !own };
  const disk = recall<Place<T>>(name)?.disk ?? { path: null, revision: null, saved: kind.initial };
  return { disk, value: disk.saved };
}

/** Version 1 of a draft was in the browser, as `draft:NOUN`: one for the tab, and one for all tabs. */
function migrate<T>({ noun, owner }: DocumentKind<T>): void {
  const name = `draft:${noun}`;
  const found = [localStorage, sessionStorage].flatMap(
    (each) => recallFrom<OnDisk<T> & { value: T }>(each, name) ?? [],
  );
  let safe = true;
  for (const { value, path, revision, saved } of new Map(found.map((old) => [JSON.stringify(old), old])).values()) {
    const [keeper, disk] = [new DraftKeeper(), { path, revision, saved }];
    if (JSON.stringify(value) !== JSON.stringify(saved))
      safe = keeper.keep({ ...disk, value, noun, behind: false, owner: owner?.path() ?? null }) && safe;
    keep(`open:${noun}`, { disk, draft: keeper.current.peek() });
    keeper.close();
  }
  if (safe) forget(name);
}
