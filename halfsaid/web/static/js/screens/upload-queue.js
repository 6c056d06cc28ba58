// Decks go to the server one after another, whichever screen the person goes to meanwhile.

import { toast } from "../overlays.js";
import { say } from "../words.js";
import { decksIn, upload } from "./upload.js";

const FIRST_STEP = { task: say("upload.copying") };

let queue = Promise.resolve();
let unfinished = 0;
let step = FIRST_STEP;
// Each is {deck} or {error}, and stays here until a screen takes it.
const outcomes = [];
let watcher = null;

addEventListener("beforeunload", (event) => unfinished > 0 && event.preventDefault());

export const isUploading = () => unfinished > 0;

/** `gathering` resolves to what was dropped or chosen. */
export function enqueue(gathering) {
  unfinished += 1;
  const decks = gathering.then(decksIn).catch(fail);
  queue = queue.then(async () => {
    for (const deck of (await decks) ?? []) await upload(deck, advance).then(succeed, fail);
    unfinished -= 1;
    advance(FIRST_STEP);
  });
  tell();
}

/** Resolves once nothing is on its way. */
export async function uploadsDone() {
  while (unfinished) await queue;
}

/** Until `signal` aborts, `onchange` gets `{outcomes, step, waiting}`, each outcome only once. */
export function watchUploads(signal, onchange) {
  watcher = onchange;
  signal.addEventListener("abort", () => (watcher = null));
  tell();
}

function tell() {
  watcher?.({
    outcomes: outcomes.splice(0),
    step: unfinished > 0 && step,
    waiting: unfinished - 1,
  });
}

function advance(next) {
  step = next;
  tell();
}

function succeed(deck) {
  outcomes.push({ deck });
  tell();
}

function fail(error) {
  outcomes.push({ error });
  if (!watcher) toast(say("upload.failed", { cause: error.message }));
  tell();
}
