import { Pause, Play, SkipBack, SkipForward } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Command } from "../ui/commands";
import { Button, Select } from "../ui/controls";
import type { Performer } from "./performer";
import type { Playback } from "./playback";

const SPEEDS = [0.1, 0.25, 0.5, 1, 1.5, 2];
const REPEATS = [1, 2, 3, 5, 10, Number.POSITIVE_INFINITY];

export function transportCommands(performer: Performer): Command[] {
  return [
    { label: "Play or pause", keys: "Space", run: () => performer.playback.toggle() },
    { label: "Play or pause, while typing", keys: "Mod+Enter", run: () => performer.playback.toggle() },
    { label: "One frame back", keys: "ArrowLeft", run: () => performer.step(-1) },
    { label: "One frame on", keys: "ArrowRight", run: () => performer.step(1) },
    { label: "Previous key pose", keys: "Shift+ArrowLeft", run: () => performer.stepKey(-1) },
    { label: "Next key pose", keys: "Shift+ArrowRight", run: () => performer.stepKey(1) },
    { label: "Go to the start", keys: "Home", run: () => performer.playback.seek(0) },
  ];
}

export function Transport({ performer, children }: { performer: Performer; children?: ComponentChildren }) {
  const { playback } = performer;
  const { playing, speed, repeats } = playback;
  const disabled = !playback.seconds.value;
  const counts = [...new Set([...REPEATS, repeats.value])].sort((a, b) => a - b);
  const times = (count: number) => (count === 1 ? "Once" : Number.isFinite(count) ? `${count} times` : "Loop");
  return (
    <div class="transport">
      <Button
        label="Previous key pose"
        icon={SkipBack}
        look="icon"
        disabled={disabled}
        onClick={() => performer.stepKey(-1)}
      />
      <span class="play">
        <Button
          label={playing.value ? "Pause" : "Play"}
          icon={playing.value ? Pause : Play}
          look="icon"
          disabled={disabled}
          onClick={() => playback.toggle()}
        />
      </span>
      <Button
        label="Next key pose"
        icon={SkipForward}
        look="icon"
        disabled={disabled}
        onClick={() => performer.stepKey(1)}
      />
      <Clock playback={playback} />
      {children}
      <Select
        label="Speed"
        value={String(speed.value)}
        options={SPEEDS.map((each) => ({ value: String(each), label: `${each}× speed` }))}
        onChange={(chosen) => (speed.value = Number(chosen))}
      />
      <Select
        label="Repeat"
        value={String(repeats.value)}
        options={counts.map((each) => ({ value: String(each), label: times(each) }))}
        onChange={(chosen) => {
          repeats.value = Number(chosen);
          playback.lap.value = 1;
        }}
      />
    </div>
  );
}

function Clock({ playback: { time, seconds, lap, repeats } }: { playback: Playback }) {
  return (
    <span class="clock clipped grow">
      <time>{time.value.toFixed(2)}</time>
      <span class="faint"> / {seconds.value.toFixed(2)} s</span>
      {repeats.value > 1 && Number.isFinite(repeats.value) && (
        <span class="faint lap">
          {lap.value} of {repeats.value}
        </span>
      )}
    </span>
  );
}
