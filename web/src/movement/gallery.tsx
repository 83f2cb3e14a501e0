import { signal } from "@preact/signals";
import { call } from "../server/client";
import { session } from "../server/session";
import type { GalleryCard } from "../server/wire";
import { Dialog, showDialog } from "../ui/dialogs";
import { capitalised, counted } from "../ui/words";
import { loadBody } from "../view/characters";
import { Performer } from "../view/performer";
import { Stage } from "../view/stage";

const PICTURE = { width: 176, height: 140 };
const examples = signal<GalleryCard[]>([]);
const pictures = signal<Record<string, string>>({});
let prepared = false;

/** The text of the example that was chosen. */
export function chooseExample(): Promise<string | undefined> {
  if (!prepared) {
    prepared = true;
    prepare().catch((error) => {
      prepared = false;
      throw error;
    });
  }
  return showDialog<string>((close) => <Gallery close={close} />);
}

async function prepare(): Promise<void> {
  const [found, body] = await Promise.all([call("/movement/gallery", {}), loadBody(session.characters[0])]);
  examples.value = found;
  const canvas = document.createElement("canvas");
  const model = new Performer(new Stage());
  const detach = model.stage.attach(canvas);
  model.stage.look({ azimuth: 55, elevation: 12 });
  model.stage.resize(PICTURE.width, PICTURE.height);
  for (const { name, pose } of found) {
    model.show(body, pose);
    model.frame(1.1);
    model.stage.draw();
    pictures.value = { ...pictures.peek(), [name]: canvas.toDataURL() };
    await new Promise((resume) => setTimeout(resume)); // The dialog stays usable meanwhile.
  }
  detach();
}

function Gallery({ close }: { close(text?: string): void }) {
  return (
    <Dialog title="Start from an example" close={close} wide>
      <div class="gallery">
        {!examples.value.length && session.examples.map((name) => <div class="example" key={name} />)}
        {examples.value.map(({ name, kind, steps, text, pose }) => (
          <button type="button" class="example" key={name} onClick={() => close(text)}>
            <span class="picture">
              {pictures.value[name] && <img src={pictures.value[name]} alt="" {...PICTURE} />}
            </span>
            <strong class="clipped">{pose.name}</strong>
            <small class="faint">
              {capitalised(kind)} · {counted(steps, "step")}
            </small>
          </button>
        ))}
      </div>
    </Dialog>
  );
}
