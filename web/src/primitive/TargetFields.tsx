import { Code, FolderOpen, X } from "lucide-preact";
import { Button, Checkbox, NumberInput } from "../ui/controls";
import type { ClipLength, Node, TargetPose } from "../world/data";
import { ColourRow, Row, Segments, Slider, TextInput, Trouble } from "../world/fields";
import { isCode, shownPath, writtenPath } from "../world/paths";
import { browseClips } from "./ClipBrowser";
import { codeShown, STARTER } from "./PosecodePane";
import { adjuster, editor, inspection, setter } from "./state";

const FRAMES_PER_TOKEN = 4;
const TOKENS = { min: 6, max: 16, step: 1, digits: 0 };
const PINS = ["Left hand", "Right hand", "Left foot", "Right foot"]; // In the order of their bits
const SHOWS = [
  ["show_mesh", "Show Mesh"],
  ["show_skeletons", "Show Skeleton(s)"],
  ["show_velocity", "Show Velocity"],
  ["show_trajectory", "Show Trajectory"],
] as const;

type Props = { node: Node; target: TargetPose };

/** Both ways of saying one time, so that either may count. */
export function moment(seconds: number, length?: ClipLength): Partial<TargetPose> {
  const frame = length && { frame_index: Math.min(Math.round(seconds * length.fps), length.frames - 1) };
  return { sample_time_seconds: Number(seconds.toFixed(4)), ...frame };
}

export function TargetFields({ node, target }: Props) {
  const set = setter<TargetPose>(node, "target_pose");
  const adjust = adjuster(node, target);
  const { sample, error } = inspection.value.targets[node.id] ?? {};
  return (
    <>
      <ClipFields node={node} target={target} />
      {error && <Trouble>{error}</Trouble>}
      <TimeFields node={node} target={target} />
      <Row label="Speed" hint="How fast the sampled poses move. A sequence starts at its first target's speed.">
        <output aria-label="Speed">{sample ? `${sample.speed.toFixed(2)} m/s` : "–"}</output>
        <span class="end" title="Move the clip's root to the node's origin along the ground, keeping its height">
          <Checkbox
            label="Constrain Root"
            checked={target.hips_constrained}
            onChange={(on) => set({ hips_constrained: on })}
          />
        </span>
      </Row>
      <Row label="Poses to Use" hint="How many of the four poses inform the motion">
        <Segments
          label="Poses to Use"
          value={target.num_poses_to_use}
          options={[1, 2, 3, 4].map((count) => [count, String(count)])}
          onChange={(count) => set({ num_poses_to_use: count })}
        />
      </Row>
      <Row label="Transition Early By (frames)" hint="Move on to the next step this many frames before the motion ends">
        <Slider
          label="Transition early by"
          value={target.transition_early_by_frames}
          min={0}
          max={20}
          step={1}
          onChange={(frames, group) => set({ transition_early_by_frames: frames }, group)}
        />
      </Row>
      <Row label="Tokens to Generate" hint="The step's least and greatest length. A token is four frames.">
        <NumberInput
          label="Fewest tokens"
          value={target.min_tokens}
          {...TOKENS}
          onChange={(typed) => adjust((now) => ({ min_tokens: typed, max_tokens: Math.max(typed, now.max_tokens) }))}
        />
        <span class="faint">to</span>
        <NumberInput
          label="Most tokens"
          value={target.max_tokens}
          {...TOKENS}
          onChange={(typed) => adjust((now) => ({ min_tokens: Math.min(typed, now.min_tokens), max_tokens: typed }))}
        />
      </Row>
      <p class="note readout">
        Raw frames:{" "}
        {[...new Set([target.min_tokens, target.max_tokens])].map((tokens) => FRAMES_PER_TOKEN * tokens).join("–")}
      </p>
      {editor.rig.value === "soma" && (
        <Row label="IK Pins" hint="Pull a hand or a foot onto the target pose over the second half of the step">
          <div class="checks">
            {PINS.map((label, bit) => (
              <Checkbox
                key={label}
                label={label}
                checked={Boolean(target.ik_pin_mask & (1 << bit))}
                onChange={() => adjust((now) => ({ ik_pin_mask: now.ik_pin_mask ^ (1 << bit) }))}
              />
            ))}
          </div>
        </Row>
      )}
      <ColourRow value={target.color} onChange={(color, group) => set({ color }, group)} />
      <div class="checks">
        {SHOWS.map(([field, label]) => (
          <Checkbox key={field} label={label} checked={target[field]} onChange={(on) => set({ [field]: on })} />
        ))}
      </div>
      {target.show_trajectory && (
        <Row label="Trajectory Scale" hint="The quarters of a second that are drawn, before and after the pose">
          <Slider
            label="Trajectory scale"
            value={target.trajectory_scale}
            min={1}
            max={4}
            step={0.1}
            onChange={(trajectory_scale, group) => set({ trajectory_scale }, group)}
          />
        </Row>
      )}
    </>
  );
}

function ClipFields({ node, target }: Props) {
  const set = setter<TargetPose>(node, "target_pose");
  const [home, { clip }] = [editor.home.value, target];
  const length = inspection.value.targets[node.id]?.length;

  async function browse(): Promise<void> {
    const seconds =
      target.playback_mode === "time" ? target.sample_time_seconds : target.frame_index / (length?.fps ?? 30);
    const chosen = await browseClips(editor.rig.peek(), clip && !isCode(clip) ? shownPath(home, clip) : "", seconds);
    if (chosen) await set({ clip: writtenPath(home, chosen.name), ...moment(chosen.seconds, chosen.length) });
  }

  async function write(): Promise<void> {
    codeShown.value = !isCode(clip) || !codeShown.value;
    if (!isCode(clip)) await set(STARTER);
  }

  return (
    <Row label="Clip" wide>
      {isCode(clip) ? (
        <>
          <span class="grow clipped">Posecode</span>
          <Button label="Clear the clip" icon={X} look="icon" onClick={() => set({ clip: null })} />
        </>
      ) : (
        <TextInput
          label="Clip"
          value={clip ? shownPath(home, clip) : ""}
          placeholder="None"
          path
          onChange={(typed) => set({ clip: typed ? writtenPath(home, typed) : null })}
        />
      )}
      <Button label="Browse clips" icon={FolderOpen} look="icon" onClick={browse} />
      <Button
        label="Type the pose in Posecode"
        icon={Code}
        look="icon"
        pressed={isCode(clip) && codeShown.value}
        onClick={write}
      />
    </Row>
  );
}

function TimeFields({ node, target }: Props) {
  const set = setter<TargetPose>(node, "target_pose");
  const length = inspection.value.targets[node.id]?.length;
  const { playback_mode: mode, sample_time_seconds: seconds, frame_index: frame } = target;
  const atFrame = (index: number) => ({ ...(length && moment(index / length.fps)), frame_index: index });
  return (
    <>
      <Row label="Sample time">
        <Segments
          label="Count the time in"
          value={mode}
          options={[
            ["time", "Seconds"],
            ["frames", "Frames"],
          ]}
          onChange={(chosen) =>
            set({ playback_mode: chosen, ...(mode === "time" ? moment(seconds, length) : atFrame(frame)) })
          }
        />
      </Row>
      <div class="row">
        {mode === "time" ? (
          <Slider
            label="Seconds"
            value={seconds}
            min={0}
            max={length?.seconds ?? Math.max(seconds, 60)}
            step={0.01}
            onChange={(time, group) => set(moment(time, length), group)}
          />
        ) : (
          <Slider
            label="Frames"
            value={frame}
            min={0}
            max={length ? length.frames - 1 : Math.max(frame, 1800)}
            step={1}
            onChange={(index, group) => set(atFrame(index), group)}
          />
        )}
      </div>
    </>
  );
}
