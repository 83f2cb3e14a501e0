/** The text and the playhead, each leading to the other. */

import type { EditorView } from "@codemirror/view";
import { computed, effect, signal, untracked } from "@preact/signals";
import { selectLines } from "../posecode/Editor";
import { analysis, performer, script, solved } from "./state";

const { playback } = performer;

export const editorView = signal<EditorView | null>(null);

/** A marker for each written step. The way back has none, and may come before a finish. */
export const stepMarkers = computed(() => performer.clip.value?.markers.filter(({ line }) => line) ?? []);

/** The step whose key pose the playhead is on its way to, from 0; null for the start pose. */
export const currentStep = computed(() => {
  const marker = performer.clip.value?.markers[performer.marker.value];
  return playback.time.value > 0 && marker?.line ? stepMarkers.value.indexOf(marker) : null;
});

export const currentSection = computed(() => analysis.value?.outline.find(({ step }) => step === currentStep.value));

export function keyTime(step: number | null): number {
  return step === null ? 0 : (stepMarkers.value[step]?.end ?? playback.time.peek());
}

/** The line that the playhead follows, until something else moves the playhead or changes the text. */
const cursor = signal<{ line: number; text: string } | null>(null);
let [followed, before] = [0, 0];

export function onCursor(line: number): void {
  cursor.value = { line, text: script.value.peek() };
}

effect(() => {
  const [at, now] = [cursor.value, analysis.value];
  if (!at || !solved.value || now?.text !== at.text) return;
  untracked(() => {
    if (playback.playing.value) return;
    const time = keyTime(now.outline.findLast(({ line }) => line <= at.line)?.step ?? null);
    followed = Math.min(time, playback.seconds.value);
    playback.seek(time);
  });
});

playback.time.subscribe((time) => {
  // A motion that has become shorter brings the playhead back to its end.
  if (time !== followed && time !== Math.min(before, playback.seconds.peek())) cursor.value = null;
  [followed, before] = [Number.NaN, time];
});
script.value.subscribe((text) => {
  if (text !== cursor.peek()?.text) cursor.value = null;
});

export function showLines(first: number, last = first): void {
  cursor.value = null;
  if (editorView.value) selectLines(editorView.value, first, last);
}

export function showStep(marker: number): void {
  const written = performer.clip.value?.markers[marker]?.line;
  const section = analysis.value?.outline.find(({ line }) => line === written);
  if (section) showLines(section.line, section.end_line);
}
