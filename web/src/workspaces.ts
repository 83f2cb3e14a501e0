import { character } from "./character/workspace";
import { movement } from "./movement/workspace";
import type { Workspace } from "./shell/workspace";

/** In the order of their tabs. */
export const workspaces: Workspace[] = [movement, character];
