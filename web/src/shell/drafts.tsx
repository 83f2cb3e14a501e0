/** The list of unsaved work that is not open in this tab. */

import { FileClock, Trash2 } from "lucide-preact";
import { openDocuments } from "../documents/document";
import { type Draft, discardDraft, openElsewhere, otherDrafts, refreshDrafts } from "../documents/drafts";
import { Button } from "../ui/controls";
import { ask, Dialog, showDialog } from "../ui/dialogs";
import { capitalised, counted } from "../ui/words";
import { workspaces } from "../workspaces";
import { shownWorkspace } from "./navigation";

export function DraftsButton() {
  const { length } = otherDrafts.value;
  if (!length) return null;
  const hint = "Unsaved work that is not open in this tab";
  return <Button label={counted(length, "draft")} hint={hint} icon={FileClock} look="quiet" onClick={chooseDraft} />;
}

async function chooseDraft(): Promise<void> {
  await refreshDrafts();
  const draft = await showDialog<Draft>((close) => <Drafts close={close} />);
  const document = draft && openDocuments.get(draft.noun);
  if (!draft || !(await document?.openDraft(draft))) return;
  shownWorkspace.value = workspaces.find((each) => each.document?.() === document)?.title ?? shownWorkspace.peek();
}

function nameOf({ noun, path, value }: Draft): string {
  return path ?? openDocuments.get(noun)?.nameOf(path, value) ?? noun;
}

async function discard(draft: Draft): Promise<void> {
  const question = `The unsaved changes to ${nameOf(draft)} will be gone for good.`;
  if (await ask("Discard this draft?", question, ["Discard"])) discardDraft(draft);
}

function Drafts({ close }: { close(draft?: Draft): void }) {
  return (
    <Dialog title="Drafts" close={close}>
      <div class="list boxed">
        {otherDrafts.value.map((draft) => {
          const inUse = openElsewhere.value.has(draft.id);
          const when = new Date(draft.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
          return (
            <div class="row" key={draft.id}>
              <button type="button" class="item tall grow" onClick={() => close(draft)}>
                <FileClock />
                <span class="clipped">
                  {nameOf(draft)}
                  <small>
                    {[capitalised(draft.noun), when, ...(inUse ? ["Open in another tab"] : [])].join(" · ")}
                  </small>
                </span>
              </button>
              <Button
                label={`Discard ${nameOf(draft)}`}
                icon={Trash2}
                look="icon"
                disabled={inUse}
                onClick={() => discard(draft)}
              />
            </div>
          );
        })}
        {!otherDrafts.value.length && <p class="note padded">There are no other drafts.</p>}
      </div>
    </Dialog>
  );
}
