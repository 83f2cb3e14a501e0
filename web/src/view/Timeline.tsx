import { useRef } from "preact/hooks";
import { drag } from "../ui/dragging";
import { spoken } from "../ui/words";
import type { ContactSpan } from "./data";
import type { Performer } from "./performer";
import type { Playback } from "./playback";

const TICK_SECONDS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600];
const MOST_TICKS = 10;

interface TimelineProps {
  performer: Performer;
  contacts?: ContactSpan[];
  /** A click goes to the key pose, and then tells these. */
  onStep?(index: number): void;
  onContact?(contact: ContactSpan): void;
}

/** A ruler to scrub, the steps with their cues, and a lane for each part of the body that makes a contact. */
export function Timeline({ performer, contacts = [], onStep, onContact }: TimelineProps) {
  const { playback } = performer;
  const ruler = useRef<HTMLDivElement>(null);
  const [clip, seconds] = [performer.clip.value, playback.seconds.value];
  if (!clip || !seconds) return null;

  const spacing = TICK_SECONDS.find((each) => seconds / each <= MOST_TICKS) ?? seconds;
  const ticks = Array.from({ length: Math.ceil((0.96 * seconds) / spacing) }, (_, index) => index * spacing);
  const span = (start: number, end: number) => ({
    left: `${(100 * start) / seconds}%`,
    width: `${(100 * (end - start)) / seconds}%`,
  });
  const scrub = ({ clientX }: PointerEvent) => {
    const { left = 0, width = 1 } = ruler.current?.getBoundingClientRect() ?? {};
    playback.seek(Math.round(((clientX - left) / width) * (clip.frames - 1)) / clip.fps);
  };
  const startScrubbing = (event: PointerEvent) => {
    if (event.button) return;
    if (!(event.target as Element).closest("button")) scrub(event);
    drag(event, (moved) => Math.abs(moved.clientX - event.clientX) > 3 && scrub(moved));
  };
  const effectors = [...new Set(contacts.map((contact) => contact.effector))].sort();

  return (
    <section class="timeline" aria-label="Timeline">
      <div class="lanes">
        <span />
        <div class="lane ruler" ref={ruler} onPointerDown={startScrubbing}>
          {ticks.map((tick) => (
            <span key={tick} style={span(tick, tick)}>
              {Number(tick.toFixed(2))}
              {tick ? "" : " s"}
            </span>
          ))}
        </div>
        {clip.markers.length > 0 && (
          <>
            <span class="heading">Steps</span>
            <div class="lane steps">
              {clip.markers.map((marker, index) => (
                <button
                  type="button"
                  key={index}
                  class={marker.line === null ? "added" : ""}
                  style={span(marker.start, marker.end)}
                  title={[marker.name, marker.cue].filter(Boolean).join("\n")}
                  aria-current={index === performer.marker.value ? "step" : undefined}
                  onClick={() => {
                    playback.seek(marker.end);
                    onStep?.(index);
                  }}
                >
                  <strong class="clipped">{marker.name}</strong>
                  <span class="clipped">{marker.cue || `${Number((marker.end - marker.start).toFixed(2))} s`}</span>
                </button>
              ))}
            </div>
          </>
        )}
        {effectors.flatMap((effector) => [
          <span class="heading" key={effector}>
            {spoken(effector)}
          </span>,
          <div class="lane contacts" key={`${effector}:`}>
            {contacts
              .filter((contact) => contact.effector === effector)
              .map((contact, index) => (
                <button
                  type="button"
                  key={index}
                  tabIndex={contact.missed ? 0 : -1}
                  class={`clipped ${contact.missed ? "missed" : ""}`}
                  style={span(contact.start, contact.end)}
                  title={`${spoken(effector)}: ${described(contact)}`}
                  onClick={() => {
                    playback.seek(contact.end);
                    onContact?.(contact);
                  }}
                >
                  {contact.line !== null && described(contact)}
                </button>
              ))}
          </div>,
        ])}
        <Playhead playback={playback} onPointerDown={startScrubbing} />
      </div>
    </section>
  );
}

function described({ hold, target, missed, miss_cm }: ContactSpan): string {
  const asked = hold === "ground-lock" ? hold : `${hold} ${target}`;
  return missed ? `${miss_cm.toFixed(1)} cm short: ${asked}` : asked;
}

/** The arrow keys that move it are the workspace's own. */
function Playhead({ playback, onPointerDown }: { playback: Playback; onPointerDown(event: PointerEvent): void }) {
  const [time, seconds] = [playback.time.value, playback.seconds.value];
  return (
    <div class="playhead-track">
      <div class="playhead" style={{ left: `${(100 * time) / seconds}%` }}>
        <div
          role="slider"
          tabIndex={0}
          aria-label="Time"
          aria-valuemin={0}
          aria-valuemax={seconds}
          aria-valuenow={Number(time.toFixed(3))}
          onPointerDown={onPointerDown}
        />
      </div>
    </div>
  );
}
