/** Tidying and mirroring the text, as `posewright fmt` does. */

import { call } from "../server/client";
import { Button } from "../ui/controls";
import { Dialog, showDialog } from "../ui/dialogs";
import { notify } from "../ui/notices";
import { counted } from "../ui/words";
import { type Rewording, rewordings, withoutRewordings } from "./rewording";
import { script } from "./state";

export async function tidy(): Promise<void> {
  const text = script.value.peek();
  const laidOut = await call("/posecode/format", { text, mirror: false });
  if (text === script.value.peek()) script.edit(laidOut);
}

export async function mirror(): Promise<void> {
  const text = script.value.peek();
  const [plain, mirrored] = await Promise.all(
    [false, true].map((mirror) => call("/posecode/format", { text, mirror })),
  );
  const found = rewordings(plain, mirrored);
  const refused = found.length ? await review(found) : [];
  if (!refused || text !== script.value.peek()) return;
  const result = withoutRewordings(mirrored, refused);
  const before = plain.split("\n");
  const changed = result.split("\n").filter((line, index) => line !== before[index]).length;
  script.edit(result);
  notify(changed ? `Mirrored ${counted(changed, "line")}` : "Both sides are already alike");
}

/** Those that the user does not want. */
function review(found: Rewording[]): Promise<Rewording[] | undefined> {
  const refused = new Set<Rewording>();
  return showDialog((close) => (
    <Dialog
      title="Mirror left and right"
      close={close}
      onSubmit={() => close([...refused])}
      actions={[
        <Button key="cancel" label="Cancel" onClick={() => close()} />,
        <Button key="mirror" label="Mirror" look="primary" submits />,
      ]}
    >
      <p>The joints change sides, and so do these words. Untick any that should stay as they are.</p>
      <div class="list boxed">
        {found.map((each) => (
          <label class="item tall rewording" key={each.line}>
            <input
              type="checkbox"
              defaultChecked
              onChange={({ currentTarget }) => refused[currentTarget.checked ? "delete" : "add"](each)}
            />
            <Changes {...each} />
          </label>
        ))}
      </div>
    </Dialog>
  ));
}

function Changes({ before, after }: Rewording) {
  const [was, is] = [before, after].map((text) => text.split(/(\p{L}+)/u));
  const shown = (word: string, index: number) =>
    word === was[index] ? word : [<del key="was">{was[index]}</del>, " ", <ins key="is">{word}</ins>];
  return <span>{is.map(shown)}</span>;
}
