/** What stands between the settings and the view: work in progress, a failure with its way out, or a hint. */

import { CircleAlert } from "lucide-preact";
import { baseName } from "../server/session";
import { Banner, Button, Empty } from "../ui/controls";
import { counted, sentence } from "../ui/words";
import { addSideFiles, chooseMesh } from "./actions";
import { tab } from "./painting";
import { chosenFinding, finding, motion, playing, REST, source } from "./playing";
import { without } from "./settings";
import {
  binding,
  blaming,
  bound,
  change,
  mesh,
  missingFiles,
  needsRebinding,
  rebind,
  settings,
  usesOwnRig,
} from "./state";

export function News() {
  const failure = binding.failure.value;
  if (failure && !needsRebinding.value) return <NoRig why={failure.error?.message ?? "It was cancelled"} />;
  if (!binding.value.value && !failure) {
    const doing = usesOwnRig.value ? "Loading" : "Rigging";
    return <Banner status="busy">{`${doing} ${baseName(mesh.value ?? "")}…`}</Banner>;
  }
  if (needsRebinding.value) return <Banner status="hint">Rebind to bring your edits into the weights.</Banner>;
  if (playing.failure.value) {
    return (
      <Banner status="fail">
        <div class="way-out">
          {playing.failure.value.error?.message ?? "Solving was cancelled"}.
          <Button label="Back to the rest pose" onClick={() => (source.value = REST)} />
        </div>
      </Banner>
    );
  }
  if (source.value !== REST && !motion.value) return <Banner status="busy">Solving…</Banner>;
  if (finding.value?.frame === null && motion.value) {
    return (
      <Banner status="hint">
        This finding is in the rest pose.
        <Button label="Back to the motion" onClick={() => (chosenFinding.value = null)} />
      </Banner>
    );
  }
  const [note] = motion.value?.notes ?? [];
  return note ? <Banner status="note">{sentence(note)}.</Banner> : null;
}

function NoRig({ why }: { why: string }) {
  const faulty = blaming.value.value ?? [];
  const drop = () => {
    change(without(settings.peek(), faulty));
    return rebind();
  };
  const blame = faulty.length > 0 && ` At fault: ${faulty.map(({ label }) => label).join("; ")}.`;
  const dropping = faulty.length > 0 && (
    <Button
      label={`Drop ${faulty.length > 1 ? counted(faulty.length, "edit") : "that edit"}`}
      look="primary"
      onClick={drop}
    />
  );
  if (bound.value) {
    return (
      <Banner status="fail">
        <div class="way-out">
          {why}.{blame} The last rig is still shown.
          {dropping || (blaming.busy.value ? <span class="spinner" /> : <Button label="Try again" onClick={rebind} />)}
        </div>
      </Banner>
    );
  }
  const actions = (
    <>
      {dropping}
      {blaming.busy.value && <span class="spinner" />}
      {missingFiles.value.length > 0 && <Button label="Add the files…" onClick={addSideFiles} />}
      {usesOwnRig.value && !dropping && <Button label="Map its bones" onClick={() => (tab.value = "Bone map")} />}
      {!dropping && <Button label="Try again" onClick={rebind} />}
      <Button label="Open another…" onClick={chooseMesh} />
    </>
  );
  return (
    <Empty icon={CircleAlert} title="There is no rig yet" actions={actions}>
      {why}.{blame}
    </Empty>
  );
}
