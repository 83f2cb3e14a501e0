/** A Target Pose that is typed in Posecode, under the view in which it stands. */

import { signal, useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import { type Analysis, analyse } from "../posecode/analysis";
import { Editor } from "../posecode/Editor";
import { latest } from "../server/pacing";
import { Button } from "../ui/controls";
import { componentOf, type Node, type TargetPose } from "../world/data";
import { isCode } from "../world/paths";
import { selectedNode, setter } from "./state";

export const codeShown = signal(true);

/** It is sampled as its hold begins, so that the four poses are still. */
export const STARTER: Partial<TargetPose> = {
  clip: `posecode posture "Pose"
  rig humanoid
  pose start = standing

  step "Pose" 1s settle:
    hips: flex 30
    knees: flex 30
    ground-lock: feet

  step "Hold" 1s linear:
    ground-lock: feet
`,
  playback_mode: "time",
  sample_time_seconds: 1,
  frame_index: 30,
};

export function PosecodePane() {
  const node = selectedNode.value;
  const clip = (node && componentOf(node, "target_pose")?.clip) ?? null;
  return node && isCode(clip) && codeShown.value ? <Pane key={node.id} node={node} clip={clip} /> : null;
}

function Pane({ node, clip }: { node: Node; clip: string }) {
  /** What has been typed, until the document has it */
  const ahead = useSignal<string | null>(null);
  const analysis = useSignal<Analysis | null>(null);
  const text = ahead.value ?? clip;
  const reanalyse = useMemo(
    () =>
      latest(async (now: string) => {
        analysis.value = await analyse(now);
      }),
    [],
  );
  useEffect(() => void reanalyse(text), [text]);

  async function onEdit(typed: string, group: object): Promise<void> {
    ahead.value = typed;
    // One line alone would be taken for a file's name.
    await setter<TargetPose>(node, "target_pose")({ clip: isCode(typed) ? typed : `${typed}\n` }, group);
    if (ahead.peek() === typed) ahead.value = null;
  }

  return (
    <section class="pane code" aria-label="Pose in Posecode">
      <header>
        <h2 class="clipped">
          {node.name} <span class="faint">in Posecode</span>
        </h2>
        <Button label="Hide the Posecode" icon={X} look="icon" onClick={() => (codeShown.value = false)} />
      </header>
      <Editor text={text} analysis={analysis.value} onEdit={onEdit} />
    </section>
  );
}
