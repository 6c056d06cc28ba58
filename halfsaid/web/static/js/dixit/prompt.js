// The words above the cards: the clue, and what to do.

import { h } from "../dom.js";
import { face } from "../parts.js";

const LONG_CLUE = 60;

export function prompt(title, ...advice) {
  return h("div.prompt", h("h1", title), h("p.advice", advice));
}

/** `round` is the view or a reveal, and `speaker` says who gave its clue, and how. */
export function cluePrompt(snapshot, round, speaker, ...advice) {
  const { storyteller, clue, clue_kind: kind } = round;
  return h(
    "div.prompt",
    h(
      "div.speech",
      face(snapshot.characters, storyteller),
      h(
        "h1.clue",
        { class: `${kind} ${clue.length > LONG_CLUE ? "long" : ""}` },
        h("small", speaker, " "),
        h("bdi", clue),
      ),
    ),
    h("p.advice", advice),
  );
}
