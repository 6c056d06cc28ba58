// The parts of the result screen that all games share: the winners, and the buttons for what next.

import { button, link } from "./controls.js";
import { h, icon } from "./dom.js";
import { isDibs } from "./families.js";
import { showTally } from "./friends/tally.js";
import { faces } from "./parts.js";
import { capital, isOwn, say } from "./words.js";

/** @import { Game } from "./game.js" */
/** @import { Reply } from "./reply.js" */

const CONFETTI = 28;

/** @param {Reply} snapshot */
export function winners(snapshot) {
  const { title, reason, remark, is_draw: drawn, winners: seats } = snapshot.scene.ending;
  const fleck = (_, at) =>
    h("i", { "--at": at, "--across": Math.random(), "--colour": `var(--seat-${at % 12})` });
  return h(
    "div.prompt.winners",
    isOwn(snapshot, ...seats) &&
      !drawn &&
      h("div.confetti", { "aria-hidden": "true" }, Array.from({ length: CONFETTI }, fleck)),
    h("div.crowned", !drawn && icon("crown"), faces(snapshot.characters, seats)),
    h("h1", title),
    h("p.advice", `${capital(reason)}.`),
    remark && h("p.advice", remark),
  );
}

/** @param {Game} game */
export function afterwards(game) {
  const replay = button("", () => game.table.replay(), icon("rounds"), say("replay.label.replay"));
  const { id, view, friends } = game.snapshot;
  // The picture games have room for the tally beside their result.
  const evening =
    friends &&
    isDibs(game.snapshot) &&
    button("", () => showTally(game.snapshot), icon("crown"), say("friends.tally.title"));
  if (!game.isHost) return [replay, evening];
  const download = (route, label) =>
    h("a.button", { href: `/api/${game.path}/${route}`, download: true }, icon("download"), label);
  return [
    replay,
    download("export", say("result.button.export")),
    friends && !isDibs(game.snapshot) && download("rounds", say("result.button.rounds")),
    evening,
    friends
      ? link("", `#/next/${view.rules.game}/${id}`, say("friends.next.another"))
      : link("", `#/new/${view.rules.game}/${id}`, say("result.button.new")),
    button("primary", game.rematch, say("result.button.rematch")),
  ];
}
