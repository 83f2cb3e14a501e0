/** Choosing a document from the folder, or from those that come with Posewright. */

import { useSignal } from "@preact/signals";
import { FileText, Package } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { upload } from "../documents/transfer";
import { filesOf, hasSuffix, refreshFiles } from "../server/session";
import { saveCommands } from "../shell/workspace";
import type { Command } from "../ui/commands";
import { Button } from "../ui/controls";
import { Dialog, showDialog } from "../ui/dialogs";
import { moveFocus } from "../ui/focus";
import type { WorldDocument } from "./data";
import type { EditedDocument } from "./document";
import { exampleOf } from "./paths";

const MOST_SHOWN = 200;
const PACKAGED = /^(example:|gait:|bundled:.*\/)/;

/** A file of the folder, or `example:NAME`. */
export async function chooseDocument(title: string, suffix: string, examples: string[]): Promise<string | undefined> {
  await refreshFiles();
  const groups = { "In this folder": filesOf([suffix]), Bundled: examples.map((name) => `example:${name}`) };
  return showDialog<string>((close) => (
    <Dialog title={title} close={close} actions={<Button label="Cancel" onClick={() => close()} />}>
      <Shelves groups={groups} onChoose={close} />
    </Dialog>
  ));
}

/** Lists of names under headings, with a filter. */
export function Shelves(props: { groups: Record<string, string[]>; chosen?: string; onChoose(name: string): void }) {
  const filter = useSignal("");
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => void list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" }), []);
  const groups = Object.entries(props.groups)
    .map(([heading, names]) => ({
      heading,
      names: names.filter((name) => name.toLowerCase().includes(filter.value.toLowerCase())).slice(0, MOST_SHOWN),
    }))
    .filter(({ names }) => names.length);
  return (
    <fieldset class="stack shelves" onKeyDown={(event) => moveFocus(event, "input, button")}>
      <input
        type="search"
        aria-label="Filter"
        placeholder="Filter"
        autofocus
        onInput={(event) => (filter.value = event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          if (groups.length) props.onChoose(groups[0].names[0]);
        }}
      />
      <div class="list boxed" ref={list}>
        {groups.flatMap(({ heading, names }) => [
          <h3 key={heading}>{heading}</h3>,
          ...names.map((name) => (
            <button
              type="button"
              class="item"
              key={name}
              aria-label={name}
              aria-current={name === props.chosen}
              onClick={() => props.onChoose(name)}
            >
              {PACKAGED.test(name) ? <Package /> : <FileText />}
              <span class="clipped">{name.replace(PACKAGED, "")}</span>
            </button>
          )),
        ])}
        {!groups.length && <p class="note padded">Nothing is here by that name.</p>}
      </div>
    </fieldset>
  );
}

/** A bundled one opens as a copy that has no file yet. */
export function openDocument<T extends WorldDocument>(document: EditedDocument<T>, name: string): Promise<boolean> {
  const example = exampleOf(name);
  return example ? document.openExample(example) : document.open(name);
}

export async function browseDocuments<T extends WorldDocument>(document: EditedDocument<T>, examples: string[]) {
  const name = await chooseDocument(`Open a ${document.kind.noun}`, document.kind.suffix, examples);
  if (name) await openDocument(document, name);
}

export function fileMenu<T extends WorldDocument>(document: EditedDocument<T>, examples: string[]): (Command | null)[] {
  return [
    { label: "New", run: () => document.start(document.kind.initial) },
    { label: "Open…", keys: "Mod+O", run: () => browseDocuments(document, examples) },
    null,
    ...saveCommands(document),
  ];
}

/** Copy dropped files into the folder, and open the first document among them. It gives their names. */
export async function takeFiles<T extends WorldDocument>(
  document: EditedDocument<T>,
  files: File[],
  openMesh?: string,
): Promise<string[]> {
  const names = await upload(files, openMesh);
  const found = names.find((name) => hasSuffix(name, [document.kind.suffix]));
  if (found) await document.open(found);
  return names;
}
