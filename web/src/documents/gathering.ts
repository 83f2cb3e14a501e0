/** Everything that a user hands over, as plain files. One from a folder or an archive has its path as its name. */

import { Refusal } from "../server/client";

const MOST_FILES = 2000;
/** What systems and tools leave in a folder */
const CLUTTER = /(^|\/)(\.|(__MACOSX|node_modules|Thumbs\.db|desktop\.ini)(\/|$))/i;

/** Call it during the drop's event, after which the browser empties `transfer`. */
export async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const found: File[] = [];

  async function walk(entry: FileSystemEntry, path: string): Promise<void> {
    if (CLUTTER.test(path)) return;
    if (entry.isDirectory) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const some = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let inside = await some(); inside.length; inside = await some())
        for (const each of inside) await walk(each, `${path}/${each.name}`);
    } else {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      requireFew(found.push(new File([file], path)));
    }
  }

  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const)) {
    if (entry?.isDirectory) await walk(entry, entry.name);
    else if (file) found.push(file);
  }
  if (!found.length) throw new Refusal("there are no files in what was dropped");
  return found;
}

/** Its files, in one folder: the archive's only one, or else one with its name. */
export async function unzipped(archive: File, mostBytes: number): Promise<File[]> {
  const { BlobReader, BlobWriter, ZipReader } = await import("@zip.js/zip.js/lib/zip-core-native.js");
  const reader = new ZipReader(new BlobReader(archive), { useWebWorkers: false, checkSignature: true });
  try {
    const entries = (await reader.getEntries()).flatMap((each) => {
      const path = each.filename.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
      return each.directory || each.symlink || CLUTTER.test(path) ? [] : [{ path, entry: each }];
    });
    requireFew(entries.length);
    if (!entries.length) throw new Refusal(`${archive.name} has no files in it`);
    if (entries.reduce((sum, { entry }) => sum + entry.uncompressedSize, 0) > mostBytes)
      throw new Refusal(`${archive.name} holds over ${mostBytes / 1e6} MB; unpack it, and drop what you need`);
    const top = `${entries[0].path.split("/")[0]}/`;
    const inOneFolder = entries.every(({ path }) => path.startsWith(top));
    const home = inOneFolder ? archive.name.replace(/[^/]*$/, "") : archive.name.replace(/\.zip$/i, "/");
    const files = [];
    for (const { path, entry } of entries) files.push(new File([await entry.getData(new BlobWriter())], home + path));
    return files;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = error instanceof Error ? error.message.toLowerCase() : error;
    throw new Refusal(`${archive.name} cannot be unpacked (${cause}); unpack it yourself, and drop its folder`);
  }
}

function requireFew(count: number): void {
  if (count > MOST_FILES)
    throw new Refusal(`that is over ${MOST_FILES.toLocaleString("en")} files; drop only those that you need`);
}
