/** Choosing a clip, and a moment in it, by eye. */

import { type Signal, useSignal } from "@preact/signals";
import { Film, Pause, Play, Upload } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import { browse, upload } from "../documents/transfer";
import { call } from "../server/client";
import { latest } from "../server/pacing";
import { filesOf, refreshFiles, session } from "../server/session";
import type { BrowsedClip } from "../server/wire";
import { Banner, Button, Empty, NumberInput } from "../ui/controls";
import { Dialog, showDialog } from "../ui/dialogs";
import { sentence } from "../ui/words";
import { Performer } from "../view/performer";
import type { Playback } from "../view/playback";
import { Stage } from "../view/stage";
import { Viewport } from "../view/Viewport";
import { rigBody } from "../world/bodies";
import { primitives } from "../world/bundled";
import type { ClipLength, Rig } from "../world/data";
import { Shelves } from "../world/library";
import { writtenPath } from "../world/paths";

interface Chosen {
  name: string;
  seconds: number;
  length: ClipLength;
}

type Found = BrowsedClip & { name: string };

const performer = new Performer(new Stage());

/** Names are from the studio's folder. */
export async function browseClips(rig: Rig, name: string, seconds: number): Promise<Chosen | undefined> {
  await refreshFiles();
  const chosen = await showDialog<Chosen>((close) => <Browser {...{ rig, name, seconds, close }} />);
  performer.show(null);
  return chosen;
}

function Browser(props: { rig: Rig; name: string; seconds: number; close(chosen?: Chosen): void }) {
  const { rig, close } = props;
  const name = useSignal(props.name);
  const found = useSignal<Found | null>(null);
  const body = rigBody(rig);
  const fetchClip = useMemo(
    () =>
      latest(async (clip: string) => {
        found.value = {
          ...(await call("/primitives/browse", { clip: writtenPath("", clip), rig })),
          name: clip,
        };
      }),
    [],
  );
  useEffect(() => void (name.value && fetchClip(name.value)), [name.value]);
  useEffect(() => {
    const clip = found.value?.clip;
    performer.show(clip ? body : null, clip);
    performer.playback.seek(found.value?.name === props.name ? props.seconds : 0);
    performer.frame();
  }, [found.value, body]);

  const shown = found.value?.name === name.value ? found.value : null;
  const length = shown?.length;
  const suffixes = [...session.suffixes.clips, ".posecode"];
  const groups = {
    "In this folder": filesOf(suffixes),
    Gaits: session.gaits.map((each) => `gait:${each}`),
    "Of the bundled primitives": primitives.clips.map((each) => `bundled:${each}`),
    Examples: session.examples.map((each) => `example:${each}`),
  };
  const use = () => length && close({ name: name.value, seconds: performer.playback.time.peek(), length });
  const actions = (
    <>
      <Button label="Add files…" icon={Upload} look="quiet" onClick={() => addFiles(suffixes, name)} />
      <span class="grow" />
      <Button label="Cancel" onClick={() => close()} />
      <Button label="Use this pose" look="primary" disabled={!length} submits />
    </>
  );
  return (
    <Dialog title="Choose a clip" close={close} onSubmit={use} actions={actions} wide>
      <div class="clip-browser">
        <Shelves groups={groups} chosen={name.value} onChoose={(chosen) => (name.value = chosen)} />
        <div class="main">
          <Viewport stage={performer.stage}>
            {!name.value && (
              <Empty icon={Film} title="Pick a clip">
                Then scrub to the moment that the character should reach.
              </Empty>
            )}
            {name.value && !(shown && body) && <Banner status="busy">Reading the clip…</Banner>}
            {shown?.error && <Banner status="fail">{sentence(shown.error)}</Banner>}
          </Viewport>
          <Scrubber playback={performer.playback} fps={length?.fps} />
        </div>
      </div>
    </Dialog>
  );
}

async function addFiles(suffixes: string[], name: Signal<string>): Promise<void> {
  name.value = (await upload(await browse(suffixes)))[0] ?? name.value;
}

/** Play, a slider, and the time. Given a clip's own rate, it counts that clip's frames too. */
export function Scrubber({ playback, fps }: { playback: Playback; fps?: number }) {
  const { playing, time, seconds } = playback;
  const disabled = !seconds.value;
  return (
    <div class="transport scrubber">
      <span class="play">
        <Button
          label={playing.value ? "Pause" : "Play"}
          icon={playing.value ? Pause : Play}
          look="icon"
          disabled={disabled}
          onClick={() => playback.toggle()}
        />
      </span>
      <input
        type="range"
        class="grow"
        aria-label="Scrubber"
        min={0}
        max={seconds.value}
        step={1 / (fps ?? 30)}
        value={time.value}
        disabled={disabled}
        onInput={(event) => playback.seek(event.currentTarget.valueAsNumber)}
      />
      <span class="exact" onFocusIn={() => playback.pause()}>
        <NumberInput
          label="Time"
          value={time.value}
          digits={2}
          step={0.1}
          disabled={disabled}
          onChange={(typed) => playback.seek(typed)}
        />
      </span>
      <span class="clock faint">
        / {seconds.value.toFixed(2)} s{fps && <span class="lap">frame {Math.round(time.value * fps)}</span>}
      </span>
    </div>
  );
}
