// The end of a game on the shared screen.

import { h } from "../dom.js";
import { winners } from "../ending.js";
import { tally } from "../friends/tally.js";
import { fitted } from "./fitting.js";

/** @import { Reply } from "../reply.js" */

/** @param {Reply} snapshot */
export function result(snapshot, ...panels) {
  const crowned = winners(snapshot);
  const title = crowned.querySelector("h1");
  const words = h("span", title.textContent);
  title.replaceChildren(words);
  fitted(title, words);
  return h("div.tv-result", crowned, h("div.tv-panels", panels, tally(snapshot)));
}
