// A finished round: who played what, who voted for it, and why each player got their points.

import { button } from "../controls.js";
import { h, icon, marked } from "../dom.js";
import { depicting, face, faces, namedFace } from "../parts.js";
import { isOwn, say } from "../words.js";
import { cluePrompt } from "./prompt.js";
import { tableCards } from "./spread.js";
import { openThinking } from "./thinking.js";

/** @import { Gain } from "../reply.js" */
/** @import { DixitReply } from "../types.js" */

/**
 * The table with its owners and votes. `options` are those of `spread`.
 * @param {DixitReply} snapshot
 */
export function revealedCards(snapshot, number, options) {
  const round = snapshot.view.history[number - 1];
  const shown = snapshot.scene.rounds[number - 1];
  const { characters } = snapshot;

  function dress(card, at) {
    const owner = round.owners[at];
    const voters = shown.voters[at];
    const told = card === round.card;
    const token = (seat, nth) => h("span.vote", { "--nth": nth }, namedFace(snapshot, seat));
    return {
      look: told ? "told" : card === round.red ? "spoilt" : "",
      above: h(
        "p.owner.centred",
        face(characters, owner),
        h("span", shown.owners[at], told && h("span.unseen", `, ${say("cards.told")}`)),
        told && icon("quill"),
      ),
      below: h(
        "p.votes",
        h("span.unseen", say(voters.length ? "cards.votes.some" : "cards.votes.none")),
        voters.map(token),
        card === round.red && h("span.vote.red", depicting(say("cards.votes.red"))),
      ),
    };
  }

  return tableCards(snapshot, round.table, { ...options, dress });
}

/** @param {DixitReply} snapshot */
export function reveal(snapshot, number, { live, onShow, controls }) {
  const round = snapshot.view.history[number - 1];
  const shown = snapshot.scene.rounds[number - 1];
  const cards = revealedCards(snapshot, number, { entrance: live ? "turned" : "", onShow });
  const thoughts = snapshot.thoughts.filter((thought) => thought.round === number);
  const explain = () => openThinking(snapshot, round, shown, thoughts);
  const thinking = thoughts.length > 0 && button("", explain, icon("bulb"), say("thinking.title"));
  const gains = shown.gains.map((gain) => entry(snapshot, gain));
  return h(
    "section.stage.column",
    { "data-phase": "reveal" },
    cluePrompt(snapshot, round, shown.speaker, h("span.verdict", marked(shown.verdict))),
    cards,
    h("ul.ledger.wrapping", { "aria-label": say("result.title.points") }, gains),
    h("div.dock.flow", thinking, controls),
  );
}

/**
 * @param {DixitReply} snapshot
 * @param {Gain} gain
 */
function entry(snapshot, { side, label, points, reasons }) {
  const line = ([words, gained]) => h("li", reasons.length > 1 && `+${gained} `, words);
  return h(
    "li.row.plaque",
    { class: isOwn(snapshot, ...side) && "own" },
    faces(snapshot.characters, side),
    h("div", h("b", label), h("ul", reasons.map(line))),
    h("b.points.numeral", { class: !points && "none" }, points ? `+${points}` : "0"),
  );
}
