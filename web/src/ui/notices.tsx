/** Short messages, none of which covers anything. A note or a failure stays until it is dismissed. */

import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { Button, StatusIcon } from "./controls";

const SHOWN_MS = 4000;
const MOST_SHOWN = 3;
/** The last thing that went well */
const done = signal<string | null>(null);
export const notices = signal<{ text: string; status: "note" | "fail" }[]>([]);
let fading: ReturnType<typeof setTimeout> | undefined;

function dismiss(text: string): void {
  notices.value = notices.peek().filter((each) => each.text !== text);
}

export function notify(text: string, status: "pass" | "note" | "fail" = "pass"): void {
  if (status === "pass") {
    done.value = text;
    clearTimeout(fading);
    fading = setTimeout(() => (done.value = null), SHOWN_MS);
    return;
  }
  dismiss(text);
  notices.value = [...notices.peek(), { text, status }].slice(-MOST_SHOWN);
}

/** For the status bar. */
export function Confirmation() {
  return (
    <span class="confirmation row" aria-live="polite">
      {done.value && <StatusIcon status="pass" />}
      {done.value && <span class="clipped">{done.value}</span>}
    </span>
  );
}

/** A row for each, under the workspace. */
export function Notices() {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.map(({ text, status }) => (
        <div class={`banner notice ${status}`} key={text} role={status === "fail" ? "alert" : undefined}>
          <StatusIcon status={status} />
          <span class="grow">{text}</span>
          <Button label="Dismiss" icon={X} look="icon" onClick={() => dismiss(text)} />
        </div>
      ))}
    </div>
  );
}
