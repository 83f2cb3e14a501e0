import { Play, Save, Trash2 } from "lucide-preact";
import { Button, Section } from "../ui/controls";
import { chosen, type Kept, ofOtherScenes, ofThisScene, picked } from "./recordings";
import { recording, run } from "./state";
import { deleteRecording, replay, saveRoute } from "./takes";

function described({ made, route }: Kept): string {
  const today = new Date(made).toDateString() === new Date().toDateString();
  const when = new Date(made).toLocaleString([], today ? { timeStyle: "medium" } : { dateStyle: "medium" });
  return `${route.seconds.toFixed(1)} s, ${when}`;
}

function Delete({ kept }: { kept: Kept }) {
  const label = "Delete the recording";
  return (
    <Button {...{ label }} icon={Trash2} look="icon" disabled={recording.value} onClick={() => deleteRecording(kept)} />
  );
}

export function RecordingList() {
  const [now, others] = [chosen.value, ofOtherScenes.value];
  return (
    <Section title="Recordings">
      {now ? (
        <>
          <div class="list recordings">
            {ofThisScene.value.map((kept) => (
              <div class="row" key={kept.made}>
                <button
                  type="button"
                  class="item grow"
                  aria-current={kept === now}
                  onClick={() => (picked.value = kept.made)}
                >
                  <span class="clipped">{described(kept)}</span>
                </button>
                <Delete kept={kept} />
              </div>
            ))}
          </div>
          {run.value && run.value.key !== now.key && (
            <p class="note">
              The scene, its files or the character have changed since this was recorded. Replay and Export play its
              controls in the scene as it is now.
            </p>
          )}
          <div class="columns">
            <Button label="Replay" icon={Play} onClick={replay} />
            <Button label="Save route" icon={Save} onClick={() => saveRoute()} />
          </div>
        </>
      ) : (
        <p class="note">Record begins at the scene's start. The run can then be saved as a route, or exported.</p>
      )}
      {others.length > 0 && (
        <details>
          <summary class="faint">{others.length} of other scenes</summary>
          {others.map((kept) => (
            <div class="row" key={kept.made}>
              <span class="clipped grow" title={kept.scene.path ?? undefined}>
                {kept.scene.name} <span class="faint">{described(kept)}</span>
              </span>
              <Button
                label={`Save the route of ${kept.scene.name}`}
                icon={Save}
                look="icon"
                onClick={() => saveRoute(kept)}
              />
              <Delete kept={kept} />
            </div>
          ))}
        </details>
      )}
    </Section>
  );
}
