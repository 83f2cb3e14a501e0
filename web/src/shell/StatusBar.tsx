import { Folder, X } from "lucide-preact";
import { jobs } from "../server/client";
import { session } from "../server/session";
import { Button } from "../ui/controls";
import { Confirmation } from "../ui/notices";

export function StatusBar() {
  return (
    <footer class="status-bar">
      <Folder />
      <span class="clipped grow">{session.folder}</span>
      <Confirmation />
      {jobs.value.map(({ label, share, cancel }, index) => (
        <div class="job" key={index}>
          <span class="clipped">{label}</span>
          {share.value === null ? <span class="spinner" /> : <progress aria-label={label} value={share.value} />}
          <Button label={`Cancel: ${label}`} icon={X} look="icon" onClick={cancel} />
        </div>
      ))}
      <span>Posewright {session.version}</span>
    </footer>
  );
}
