import { type Command, shownKeys } from "../ui/commands";
import { Dialog, showDialog } from "../ui/dialogs";

const ORBITING = "In a view, drag to orbit, drag with Shift or the right button to pan, and scroll to zoom.";

export function showHelp(commands: Command[], view = ORBITING): void {
  const keyed = commands.filter((each, index) => each.keys && commands[index - 1]?.label !== each.label);
  showDialog((close) => (
    <Dialog title="Keys" close={close}>
      <div class="keys">
        {keyed.map(({ label, keys = "" }) => (
          <div class="row" key={keys}>
            {label.replace("…", "")}
            <kbd class="end">{shownKeys(keys)}</kbd>
          </div>
        ))}
      </div>
      <p class="note">{view}</p>
    </Dialog>
  ));
}
