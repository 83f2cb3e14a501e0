import { render } from "preact";
import { isCancelled, outage, Refusal } from "./server/client";
import { onNewToken, token } from "./server/token";
import { Locked } from "./shell/Locked";
import { notify } from "./ui/notices";
import "./ui/fonts.css";
import "./ui/theme.css";
import "./ui/controls.css";
import "./ui/panels.css";
import "./view/view.css";
import "./view/timeline.css";
import "./shell/shell.css";

// So no button or command needs to catch what the server refuses.
addEventListener("unhandledrejection", (event) => {
  const expected = event.reason instanceof Refusal || isCancelled(event.reason);
  if (expected) event.preventDefault();
  if (!isCancelled(event.reason) && !outage.peek()) notify(event.reason?.message ?? String(event.reason), "fail");
});

// Not the body, for a render there would take out a dialog that is already open.
const root = document.body.appendChild(Object.assign(document.createElement("div"), { id: "studio" }));

async function start(): Promise<void> {
  try {
    if (!token()) throw new Refusal('open the address that "posewright studio" printed, which has the key in it');
    const { App } = await import("./shell/App");
    render(<App />, root);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    render(<Locked reason={error.message} />, root);
    onNewToken(() => location.reload());
  }
}

start();
