import { Ruler } from "lucide-preact";
import { session } from "../server/session";
import { Button, Field, NumberInput } from "../ui/controls";
import { Dialog, showDialog } from "../ui/dialogs";
import { cast, characterName, heights, who } from "./state";

/** For a built-in character. A mesh's height is among its edits in Character, for every workspace. */
export function HeightButton() {
  if (!session.characters.includes(characterName.value)) return null;
  return <Button label="Height…" icon={Ruler} look="icon" pressed={who.value.height !== null} onClick={askHeight} />;
}

async function askHeight(): Promise<void> {
  let metres = who.peek().height;
  const chosen = await showDialog<number | null>((close) => (
    <Dialog
      title="The character's height"
      close={close}
      onSubmit={() => close(metres)}
      actions={
        <>
          <Button label="Cancel" onClick={() => close()} />
          <Button label="Its own size" onClick={() => close(null)} />
          <Button label="Resize" look="primary" submits />
        </>
      }
    >
      <Field label="Height, m">
        <NumberInput
          value={metres ?? cast.peek()?.body.height ?? Number.NaN}
          min={0.1}
          max={10}
          step={0.05}
          digits={2}
          onChange={(typed) => (metres = typed)}
        />
      </Field>
    </Dialog>
  ));
  if (chosen !== undefined) heights.value = { ...heights.peek(), [characterName.peek()]: chosen };
}
