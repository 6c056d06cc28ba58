// A finished round: who played what, who voted for it, and why each player got their points.

import { button, h, icon, marked } from "../dom.js";
import { face } from "../parts.js";
import { isOwn } from "../words.js";
import { cluePrompt } from "./prompt.js";
import { spread } from "./spread.js";
import { openThinking } from "./thinking.js";

export function reveal(snapshot, number, { live, onShow, controls }) {
  const round = snapshot.view.history[number - 1];
  const shown = snapshot.scene.rounds[number - 1];
  const { characters } = snapshot;

  function dress(card, at) {
    const owner = round.owners[at];
    const voters = shown.voters[at];
    const told = card === round.card;
    const token = (seat, nth) =>
      h("span.vote", { "--nth": nth }, face(characters, seat, { named: true }));
    return {
      look: told ? "told" : card === round.red ? "spoilt" : "",
      above: h(
        "p.owner",
        face(characters, owner),
        h("span", shown.owners[at], told && h("span.unseen", ", the storyteller’s card")),
        told && icon("quill"),
      ),
      below: h(
        "p.votes",
        h("span.unseen", voters.length ? "Votes from" : "No votes"),
        voters.map(token),
        card === round.red &&
          h(
            "span.vote.red",
            { role: "img", "aria-label": "The red token", title: "The red token" },
          ),
      ),
    };
  }

  const cards = spread(
    snapshot,
    round.table,
    { label: "The table", entrance: live ? "turned" : "", onShow, numbered: true, dress },
  );
  const thoughts = snapshot.thoughts.filter((thought) => thought.round === number);
  const thinking = thoughts.length > 0 && button(
    "",
    () => openThinking(snapshot, round, shown, thoughts),
    icon("bulb"),
    "What were they thinking?",
  );
  return h(
    "section.stage",
    { "data-phase": "reveal" },
    cluePrompt(snapshot, round, shown.speaker, h("span.verdict", marked(shown.verdict))),
    cards,
    h("ul.ledger", { "aria-label": "Points" }, shown.gains.map((gain) => entry(snapshot, gain))),
    h("div.dock", thinking, controls),
  );
}

function entry(snapshot, { side, label, points, reasons }) {
  const line = ([words, gained]) => h("li", reasons.length > 1 && `+${gained} `, words);
  return h(
    "li",
    { class: isOwn(snapshot, ...side) ? "own" : "" },
    h("span.faces", side.map((seat) => face(snapshot.characters, seat))),
    h("div", h("b", label), h("ul", reasons.map(line))),
    h("b.points", { class: points ? "" : "none" }, points ? `+${points}` : "0"),
  );
}
