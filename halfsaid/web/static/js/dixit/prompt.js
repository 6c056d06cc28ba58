// The words above the cards: the clue, and what to do.

import { h } from "../dom.js";
import { face } from "../parts.js";

/** @import { DixitView, Reveal } from "../reply.js" */
/** @import { DixitReply } from "../types.js" */

const LONG_CLUE = 60;

export function prompt(title, ...advice) {
  return h("div.prompt", h("h1", title), h("p.advice", advice));
}

/**
 * `round` is the view or a reveal, and `speaker` says who gave its clue, and how.
 * @param {DixitReply} snapshot
 * @param {DixitView | Reveal} round
 */
export function cluePrompt(snapshot, round, speaker, ...advice) {
  const { storyteller, clue, clue_kind: kind } = round;
  const look = { [kind]: true, long: clue.length > LONG_CLUE };
  const bubble = h("h1.clue.ivory", { class: look }, h("small.caps", speaker, " "), h("bdi", clue));
  const speech = h("div.speech.row", face(snapshot.characters, storyteller), bubble);
  return h("div.prompt", speech, h("p.advice", advice));
}
