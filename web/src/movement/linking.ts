/** The text and the playhead, each leading to the other. */

import type { EditorView } from "@codemirror/view";
import { computed, effect, signal, untracked } from "@preact/signals";
import { selectLines } from "../posecode/Editor";
import { analysis, performer, solved } from "./state";

const { playback } = performer;

export const editorView = signal<EditorView | null>(null);

/** The step whose key pose the playhead is on its way to, from 0; null for the start pose. */
export const currentStep = computed(() => {
  const marker = performer.clip.value?.markers[performer.marker.value];
  return playback.time.value > 0 && marker?.line ? performer.marker.value : null;
});

export const currentSection = computed(() => analysis.value?.outline.find(({ step }) => step === currentStep.value));

export function keyTime(step: number | null): number {
  return step === null ? 0 : (performer.clip.value?.markers[step]?.end ?? playback.time.peek());
}

/** The cursor's line, for as long as the playhead is where the cursor put it. */
const cursor = signal<{ line: number; time: number } | null>(null);

export function onCursor(line: number): void {
  cursor.value = { line, time: playback.time.peek() };
}

effect(() => {
  const at = cursor.value;
  const outline = analysis.value?.outline ?? [];
  if (!at || !solved.value) return;
  untracked(() => {
    const moved = Math.min(at.time, playback.seconds.value) !== playback.time.value;
    const section = outline.findLast(({ line }) => line <= at.line);
    if (moved || playback.playing.value) return;
    playback.seek(keyTime(section?.step ?? null));
    at.time = playback.time.value;
  });
});

export function showLines(first: number, last = first): void {
  cursor.value = null;
  if (editorView.value) selectLines(editorView.value, first, last);
}

export function showStep(index: number): void {
  const section = analysis.value?.outline.find(({ step }) => step === index);
  if (section) showLines(section.line, section.end_line);
}
