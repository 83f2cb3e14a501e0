/** Short messages in a corner. A failure stays until it is dismissed. */

import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { Button, StatusIcon } from "./controls";

const SHOWN_MS = 2500;
const MOST_SHOWN = 3;
const notices = signal<{ text: string; status: "pass" | "fail" }[]>([]);

function dismiss(text: string): void {
  notices.value = notices.peek().filter((each) => each.text !== text);
}

export function notify(text: string, status: "pass" | "fail" = "pass"): void {
  dismiss(text);
  notices.value = [...notices.peek(), { text, status }].slice(-MOST_SHOWN);
  if (status === "pass") setTimeout(() => dismiss(text), SHOWN_MS);
}

export function Notices() {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.map(({ text, status }) => (
        <div class="notice" key={text} role={status === "fail" ? "alert" : undefined}>
          <StatusIcon status={status} />
          <span>{text}</span>
          {status === "fail" && <Button label="Dismiss" icon={X} look="icon" onClick={() => dismiss(text)} />}
        </div>
      ))}
    </div>
  );
}
