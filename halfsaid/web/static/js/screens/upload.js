// Sending a zip, a folder or loose pictures to the server as a deck.

import { get, post, request, send } from "../api.js";
import { say } from "../words.js";

const PICTURE = /\.(jpe?g|jpe|jfif|png|webp|gif|bmp|tiff?|avif|hei[cf])$/i;
const NOTES = /^cards(-second|-described)?\.(csv|tsv|xlsx)$/i;
const TABLE = /\.(csv|tsv|xlsx)$/i;
const CLUTTER = /^(\.|~\$|(thumbs\.db|desktop\.ini|__macosx|@eadir|\$recycle\.bin)$)/i;
// What the server refuses in a name, since some system cannot have it.
// biome-ignore lint/suspicious/noControlCharactersInRegex: a file's name may not hold them.
const UNSAFE = /[\x00-\x1f\x7f/\\:*?"<>|]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/gi;
const ZIP = /\.zip$/i;
// Too few for any game. Beside a zip, they are its cover or the like.
const MOST_STRAYS = 20;
const MOST_NAMED = 3;
const POLL_MILLISECONDS = 400;

const safe = (name) => name.replace(UNSAFE, "_");

/** What was dropped or chosen: `{files: [{file, path}], name}`. */
export async function gather(files, entries = []) {
  if (!entries.some((entry) => entry.isDirectory)) {
    return { files: files.map((file) => ({ file, path: safe(file.name) })) };
  }
  if (entries.length > 1) return { files: await walk(entries, "") };
  const [folder] = entries;
  const name = safe(folder.name.replace(/^[.~]+/, "").slice(0, 60)) || undefined;
  return { files: await walk(await inside(folder), ""), name };
}

/** The decks in what was gathered: `{files, name, left}`, with the paths that are `left` out. */
export function decksIn({ files, name }) {
  const given = files.filter(({ file }) => !CLUTTER.test(file.name));
  const named = (pattern) => given.filter(({ file }) => pattern.test(file.name));
  const [pictures, zips] = [named(PICTURE), named(ZIP)];
  if (!pictures.length && !zips.length) {
    throw new Error(say(named(/\.pdf$/i).length ? "upload.pdf" : "upload.no_pictures"));
  }
  const decks =
    zips.length && pictures.length <= MOST_STRAYS
      ? zips.map((zip) => [zip])
      : [[...pictures, ...named(NOTES)]];
  const sent = new Set(decks.flat());
  const left = given.filter((each) => !sent.has(each)).map(({ path }) => path);
  return decks.map((files, at) => ({
    files,
    name: decks.length > 1 ? undefined : name,
    left: at ? [] : left,
  }));
}

/** The same, of files for a deck that is there already. A lone spreadsheet may have any name. */
export function additionsIn(gathered) {
  const given = gathered.files.filter(({ file }) => !CLUTTER.test(file.name));
  if (!given.length || !given.every(({ file }) => TABLE.test(file.name))) return decksIn(gathered);
  return given.map(({ file, path }) => ({
    files: [{ file, path: NOTES.test(file.name) ? path : `cards${file.name.match(TABLE)[0]}` }],
    left: [],
  }));
}

/**
 * Resolves to the new deck, or with the key of a `deck` to what was added to that one. Either has
 * the files that were `left` behind.
 */
export async function upload({ files, name, left, deck }, report) {
  const { key } = await post("uploads");
  const abandon = () =>
    request(`uploads/${key}`, { method: "DELETE", keepalive: true }).catch(() => {});
  addEventListener("pagehide", abandon);
  try {
    for (const [done, { file, path }] of files.entries()) {
      report({ task: say("upload.copying"), done, total: files.length });
      await send(`uploads/${key}?${new URLSearchParams({ name: path })}`, file);
    }
    return { ...(await finish(key, { name, deck }, report)), left };
  } catch (error) {
    await abandon();
    throw error;
  } finally {
    removeEventListener("pagehide", abandon);
  }
}

/** Whether it would have been sent, had it been added by itself. */
const isDeckFile = (name) => PICTURE.test(name) || ZIP.test(name);

/** Sentences about the files that were not sent. */
export function leftBehind({ name, left, notes }) {
  const named = (files) =>
    files.slice(0, MOST_NAMED).join(", ") + (files.length > MOST_NAMED ? "…" : "");
  const { apart, foreign } = Object.groupBy(left, (file) =>
    isDeckFile(file) ? "apart" : "foreign",
  );
  const isTable = !notes && left.some((file) => TABLE.test(file));
  return [
    apart && say("upload.left.apart", { deck: name, files: named(apart) }),
    foreign && say("upload.left.foreign", { count: foreign.length, files: named(foreign) }),
    isTable && say("upload.left.notes"),
  ].filter(Boolean);
}

async function finish(key, finishing, report) {
  const task = say("upload.checking");
  let over = false;
  report({ task });
  const poll = setInterval(async () => {
    const { step } = await get("progress").catch(() => ({}));
    if (!over && step?.task === task) report(step);
  }, POLL_MILLISECONDS);
  try {
    return await post(`uploads/${key}`, finishing);
  } finally {
    over = true;
    clearInterval(poll);
  }
}

async function walk(entries, folder) {
  const files = [];
  for (const entry of entries.filter(({ name }) => !CLUTTER.test(name))) {
    const path = folder + safe(entry.name);
    if (entry.isDirectory) files.push(...(await walk(await inside(entry), `${path}/`)));
    else files.push({ path, file: await new Promise((...ends) => entry.file(...ends)) });
  }
  return files;
}

/** A reader hands over a folder in batches. */
async function inside(folder) {
  const reader = folder.createReader();
  const batch = () => new Promise((...ends) => reader.readEntries(...ends));
  const entries = [];
  for (let some = await batch(); some.length; some = await batch()) entries.push(...some);
  return entries;
}
