import { useSignal } from "@preact/signals";
import { MonitorX } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Empty } from "../ui/controls";
import type { Performer } from "./performer";
import type { Stage } from "./stage";

/** Shows a stage. Its children lie over the canvas: an `<svg class="layer">`, a `Banner`, a `<div class="card">`. */
export function Viewport({ stage, children }: { stage: Stage; children?: ComponentChildren }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const unable = useSignal(false);
  useLayoutEffect(() => {
    if (!canvas.current) return;
    try {
      const detach = stage.attach(canvas.current);
      const watcher = new ResizeObserver(([{ contentRect }]) => stage.resize(contentRect.width, contentRect.height));
      watcher.observe(canvas.current);
      return () => {
        watcher.disconnect();
        detach();
      };
    } catch {
      unable.value = true;
    }
  }, [stage]);
  return (
    <div class="viewport">
      <canvas ref={canvas} role="img" aria-label="3D view" />
      {unable.value ? (
        <Empty icon={MonitorX} title="The 3D view needs WebGL">
          Turn on graphics acceleration in the browser's settings, or use another browser.
        </Empty>
      ) : (
        children
      )}
    </div>
  );
}

/** The name and the cue of the step that is playing. */
export function Caption({ performer }: { performer: Performer }) {
  const marker = performer.clip.value?.markers[performer.marker.value];
  if (!marker) return null;
  return (
    <div class="caption">
      <strong>{marker.name}</strong>
      {marker.cue && <span>{marker.cue}</span>}
    </div>
  );
}
