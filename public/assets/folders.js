// Reading what was dropped or chosen, folders included.

/** Files are read this many at a time, which keeps the disk busy and the page responsive. */
const BATCH = 256;

/**
 * @typedef {object} Found
 * @property {string} path
 * @property {File} file
 */

/**
 * The entries have to be taken during the event, so call this from its handler.
 *
 * @param {DataTransfer} transfer
 * @param {number} most The search stops once it has found more files than this.
 * @returns {Promise<Found[]>}
 */
export async function dropped(transfer, most) {
  const files = transfer.files;
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (!entries.some((entry) => entry.isDirectory)) return chosen(files);
  /** @type {Found[]} */
  const found = [];
  while (entries.length > 0 && found.length <= most) {
    const batch = await Promise.all(entries.splice(0, BATCH).map(open));
    for (const content of batch) {
      if (!Array.isArray(content)) found.push(content);
      else for (const entry of content) entries.push(entry);
    }
  }
  return found.sort(byPath);
}

/**
 * @param {FileList} list
 * @returns {Promise<Found[]>}
 */
export async function chosen(list) {
  const found = [...list].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  return list[0]?.webkitRelativePath ? found.sort(byPath) : found;
}

/**
 * @param {File[]} files
 * @param {(done: number) => void} onProgress
 * @returns {Promise<(Uint8Array | null)[]>} `null` for one that cannot be read.
 */
export async function contents(files, onProgress) {
  /** @type {(Uint8Array | null)[]} */
  const all = [];
  while (all.length < files.length) {
    const batch = files.slice(all.length, all.length + BATCH);
    all.push(...(await Promise.all(batch.map((file) => file.arrayBuffer().then((buffer) => new Uint8Array(buffer), () => null)))));
    onProgress(all.length / files.length);
  }
  return all;
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Found | FileSystemEntry[]>} A file, or what a folder holds. A file that cannot be opened is
 *   given as an empty one, so that it is reported and not lost.
 */
async function open(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((resolve) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, () => resolve(new File([], entry.name))));
    return { path: entry.fullPath.slice(1), file };
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const inside = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (more.length === 0) return inside;
    inside.push(...more);
  }
}

/**
 * @param {Found} a
 * @param {Found} b
 */
function byPath(a, b) {
  return a.path < b.path ? -1 : 1;
}
