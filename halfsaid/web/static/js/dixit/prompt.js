// The words above the cards: the clue, and what to do.

import { h } from "../dom.js";
import { face } from "../parts.js";
import { capital, who } from "../words.js";

const VERBS = { words: "say", sound: "make the sound", mime: "mime", song: "sing" };
const LONG_CLUE = 60;

export function prompt(title, ...advice) {
  return h("div.prompt", h("h1", title), h("p.advice", advice));
}

/** `round` is the view or a reveal. */
export function cluePrompt(sight, round, ...advice) {
  const { storyteller, clue, clue_kind: kind } = round;
  const verb = storyteller === 0 ? VERBS[kind] : VERBS[kind].replace(/^\w+/, "$&s");
  return h(
    "div.prompt",
    h(
      "div.speech",
      face(sight.characters, storyteller),
      h(
        "h1.clue",
        { class: `${kind} ${clue.length > LONG_CLUE ? "long" : ""}` },
        h("small", `${capital(who(sight, storyteller))} ${verb} `),
        h("bdi", clue),
      ),
    ),
    h("p.advice", advice),
  );
}
