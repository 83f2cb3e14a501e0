import { remembered } from "../documents/memory";

/** The title of the workspace that is shown. Set it to go to another. */
export const shownWorkspace = remembered("workspace", "");
