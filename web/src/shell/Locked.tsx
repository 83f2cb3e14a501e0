/** The page in a browser that does not have this run's key. It can still show the document of a share link. */

import { useSignal } from "@preact/signals";
import { KeyRound } from "lucide-preact";
import { documentIn, type Linked } from "../posecode/links";
import { Banner, Button, Empty } from "../ui/controls";
import "./locked.css";

function linked(): Linked | null {
  try {
    return location.hash.startsWith("#doc=") ? documentIn(location.href) : null;
  } catch (error) {
    return { text: "", warning: `${(error as Error).message}.` };
  }
}

/** The studio's printed address, with this page's link on it. Null if it is any other address. */
function unlocking(printed: string): string | null {
  const [, origin, token] = printed.match(/(http:\/\/(?:127\.0\.0\.1|localhost):\d+)\/\?token=([\w-]+)/) ?? [];
  return token ? `${origin}/?token=${token}${location.search.replace("?", "&")}${location.hash}` : null;
}

export function Locked({ reason }: { reason: string }) {
  const [shared, wrong] = [linked(), useSignal(false)];
  function unlock(event: SubmitEvent): void {
    event.preventDefault();
    const address = unlocking(String(new FormData(event.currentTarget as HTMLFormElement).get("address")));
    if (address) location.assign(address);
    else wrong.value = true;
  }
  return (
    <main class="locked stack">
      <Empty icon={KeyRound} title={shared ? "This link holds a movement" : "The studio is locked"}>
        {shared
          ? 'To play it, paste the address that "posewright studio" printed. That has the key to your studio, which a link never does.'
          : `${reason}.`}
      </Empty>
      <form class="row" onSubmit={unlock}>
        <input
          type="text"
          class="grow"
          name="address"
          aria-label="The studio's address"
          placeholder={`${location.origin}/?token=…`}
          autocomplete="off"
        />
        <Button label="Open" look="primary" submits />
      </form>
      {wrong.value && (
        <p class="refusal" role="alert">
          That is not the printed address, which ends in ?token= and the key.
        </p>
      )}
      {shared?.warning && <Banner status="note">{shared.warning}</Banner>}
      {shared?.text && <textarea aria-label="The document in the link" readOnly value={shared.text} />}
    </main>
  );
}
