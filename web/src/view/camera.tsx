import { Video } from "lucide-preact";
import type { Command } from "../ui/commands";
import { Menu } from "../ui/Menu";
import { type Stage, USUAL_ANGLE } from "./stage";

export function cameraCommands(stage: Stage, frame: () => void): Command[] {
  const from = (azimuth: number, elevation: number) => () => stage.look({ azimuth, elevation });
  return [
    { label: "Frame everything", keys: "F", run: frame },
    { label: "Front view", keys: "1", run: from(0, 2) },
    { label: "Side view", keys: "2", run: from(90, 2) },
    { label: "Back view", keys: "3", run: from(180, 2) },
    { label: "Top view", keys: "4", run: from(0, 89) },
    { label: "Three-quarter view", keys: "5", run: () => stage.look(USUAL_ANGLE) },
  ];
}

export function CameraMenu({ commands: [frame, ...views] }: { commands: Command[] }) {
  return <Menu label="Camera" icon={Video} items={[frame, null, ...views]} />;
}
