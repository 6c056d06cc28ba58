// Sending a zip, a folder or loose pictures to the server as a deck.

import { get, post, send } from "../api.js";

const PICTURE = /\.(jpe?g|jpe|jfif|png|webp|gif|bmp|tiff?|avif|hei[cf])$/i;
const NOTES = /^cards(-second|-described)?\.(csv|tsv|xlsx)$/i;
const CLUTTER = /^(\.|~\$|(thumbs\.db|desktop\.ini|__macosx|@eadir|\$recycle\.bin)$)/i;
// What the server refuses in a name, since some system cannot have it.
const UNSAFE = /[\x00-\x1f\x7f/\\:*?"<>|]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/gi;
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

/** Resolves to the deck, with the names of the files that were `left` behind. */
export async function upload({ files, name }, report) {
  const given = files.filter(({ file }) => !CLUTTER.test(file.name));
  const named = (pattern) => given.filter(({ file }) => pattern.test(file.name));
  const wanted = named(PICTURE).length ? [...named(PICTURE), ...named(NOTES)] : named(/\.zip$/i);
  if (!wanted.length) {
    throw new Error(
      named(/\.pdf$/i).length
        ? "Cut a PDF into cards first, with: halfsaid deck import FILE --out DIR"
        : "None of those is a picture that can be read. Save them as JPEG or PNG.",
    );
  }
  const { key } = await post("uploads");
  for (const [done, { file, path }] of wanted.entries()) {
    report({ task: "Copying the pictures", done, total: wanted.length });
    await send(`uploads/${key}?${new URLSearchParams({ name: path })}`, file);
  }
  const task = "Checking the pictures";
  let over = false;
  report({ task });
  const poll = setInterval(async () => {
    const { step } = await get("progress").catch(() => ({}));
    if (!over && step?.task === task) report(step);
  }, POLL_MILLISECONDS);
  try {
    const sent = new Set(wanted);
    const left = given.filter((each) => !sent.has(each)).map(({ path }) => path);
    return { ...(await post(`uploads/${key}`, { name })), left };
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
