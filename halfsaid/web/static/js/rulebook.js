// How to play, as text and as a dialog. The server words it for the rules in force.

import { h } from "./dom.js";
import { dialog } from "./overlays.js";
import { say } from "./words.js";

/** @import { Help } from "./reply.js" */

/** @param {Help} help */
export function howToPlay({ steps, heading, points, variants, end }) {
  return h(
    "div.rules",
    h(
      "ol",
      steps.map((step) => h("li", step)),
    ),
    h("h3", heading),
    h(
      "ul",
      [...points, ...variants, end].map((point) => h("li", point)),
    ),
  );
}

/** @param {Help} help */
export function openRules(help, keys) {
  const rows = keys.map(([key, does]) => [h("dt", h("kbd", key)), h("dd", does)]);
  const heading = h("h3", say("page.keys.heading"));
  dialog(help.title, "paper", howToPlay(help), h("div.rules", heading, h("dl", rows)));
}
