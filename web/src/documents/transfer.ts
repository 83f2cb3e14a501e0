/** Files that come from, or go to, the rest of the user's computer. */

import { asJob, Refusal, writeFile } from "../server/client";
import { lookAtDisk } from "../server/keys";
import { refreshFiles, session } from "../server/session";
import { ask } from "../ui/dialogs";

/** Copy files into the folder. The names of those that are now there. */
export async function upload(given: File[]): Promise<string[]> {
  const names = [];
  for (const file of given) {
    if (file.size > session.maxUploadBytes) {
      throw new Refusal(`${file.name} is over the limit of ${session.maxUploadBytes / 1e6} MB; use a smaller file`);
    }
    if (await copyIn(file, null)) names.push(file.name);
  }
  await Promise.all([refreshFiles(), lookAtDisk()]);
  return names;
}

async function copyIn(file: File, over: string | null): Promise<boolean> {
  try {
    const abort = new AbortController();
    await asJob(`Copying ${file.name}`, abort, () => writeFile(file.name, file, over, abort.signal));
    return true;
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 409)) throw error;
    const answer = await ask("Replace the file?", `The folder has a different ${file.name}.`, ["Replace"]);
    return answer === "Replace" && copyIn(file, error.revision);
  }
}

export function browse(suffixes: readonly string[]): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: true,
    accept: suffixes.join(),
  });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export function download(name: string, data: Uint8Array<ArrayBuffer> | string): void {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A title as the stem of a file's name. */
export function slug(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-").slice(0, 60);
}
