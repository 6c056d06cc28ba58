// A finished round: who played what, who voted for it, and why each player got their points.

import { button, h, icon } from "../dom.js";
import { face } from "../parts.js";
import { capital, count, names, who, whose } from "../words.js";
import { cluePrompt } from "./prompt.js";
import { spread } from "./spread.js";
import { openThinking } from "./thinking.js";

const MOST_NAMED = 3;

export const votersFor = (round, card) =>
  round.votes.flatMap((cards, seat) => (cards.includes(card) ? [seat] : []));
export const voterCount = (round) => round.votes.filter((cards) => cards.length).length;

export function reveal(sight, number, { live, onShow, controls }) {
  const round = sight.view.history[number - 1];
  const { characters } = sight;

  function dress(card, at) {
    const owner = round.owners[at];
    const voters = votersFor(round, card);
    const told = card === round.card;
    const token = (seat, nth) =>
      h("span.vote", { "--nth": nth }, face(characters, seat, { named: true }));
    return {
      look: told ? "told" : card === round.red ? "spoilt" : "",
      above: h(
        "p.owner",
        face(characters, owner),
        h(
          "span",
          owner === 0 ? "Yours" : whose(sight, owner),
          told && h("span.unseen", ", the storyteller’s card"),
        ),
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
    sight,
    round.table,
    { label: "The table", entrance: live ? "turned" : "", onShow, numbered: true, dress },
  );
  const thoughts = sight.thoughts.filter((thought) => thought.round === number);
  const thinking = thoughts.length > 0 && button(
    "",
    () => openThinking(sight, round, thoughts),
    icon("bulb"),
    "What were they thinking?",
  );
  return h(
    "section.stage",
    { "data-phase": "reveal" },
    cluePrompt(sight, round, h("span.verdict", verdict(sight, round))),
    cards,
    h(
      "ul.ledger",
      { "aria-label": "Points" },
      sight.implied.sides.map((side) => entry(sight, round, side)),
    ),
    h("div.dock", thinking, controls),
  );
}

function verdict(sight, round) {
  if (round.card === null) {
    const most = Math.max(...round.table.map((card) => votersFor(round, card).length));
    if (most === 1) return h("b", "No two players agreed.");
    const favourites = round.table.filter((card) => votersFor(round, card).length === most);
    const numbers = favourites.map((card) => round.table.indexOf(card) + 1).join(" and ");
    return [
      h("b", `The crowd went for ${numbers}.`),
      ` The red token was on ${round.table.indexOf(round.red) + 1}.`,
    ];
  }
  const finders = votersFor(round, round.card);
  const card = `${whose(sight, round.storyteller)} card`;
  if (!finders.length) return [h("b", `No one found ${card}.`), " Too obscure!"];
  if (finders.length === voterCount(round)) {
    return [h("b", `Everyone found ${card}.`), " Too plain!"];
  }
  const some = finders.length > MOST_NAMED
    ? `${finders.length} of ${voterCount(round)}`
    : capital(names(sight, finders));
  return h("b", `${some} found ${card}.`);
}

/** Team-mates share their awards, so a side has one entry. */
function entry(sight, round, side) {
  const [first] = side;
  const awards = round.awards.filter(({ seat }) => seat === first).sort(
    (a, b) => b.points - a.points,
  );
  const points = round.points[first];
  const line = (award) =>
    h("li", awards.length > 1 && `+${award.points} `, why(sight, round, side, award));
  return h(
    "li",
    { class: first === 0 ? "own" : "" },
    h("span.faces", side.map((seat) => face(sight.characters, seat))),
    h(
      "div",
      h("b", side.map((seat) => capital(who(sight, seat))).join(" & ")),
      h("ul", awards.length ? awards.map(line) : h("li", whyNot(round, side))),
    ),
    h("b.points", { class: points ? "" : "none" }, points ? `+${points}` : "0"),
  );
}

function why(sight, round, side, { reason, points }) {
  if (reason === "fooled") {
    const decoys = round.table.filter(
      (card, at) => card !== round.card && side.includes(round.owners[at]),
    );
    const fooled = decoys.flatMap((card) => votersFor(round, card));
    if (fooled.length > points) return `fooled ${fooled.length}, capped at ${points}`;
    return `fooled ${fooled.length > 2 ? count(fooled.length, "player") : names(sight, fooled)}`;
  }
  if (reason === "crowd") {
    const crowd = votersFor(round, round.votes[side[0]][0]).length;
    return `in a crowd of ${crowd}${crowd > points ? `, capped at ${points}` : ""}`;
  }
  const alone = sight.view.rules.lone_finder && votersFor(round, round.card).length === 1;
  return {
    told: alone ? "had a lone finder" : "split the table",
    found: alone ? "found it alone" : "found the card",
    sure: "a single vote",
    all: "everyone found it",
    none: "no one found it",
  }[reason];
}

function whyNot(round, side) {
  if (round.card === null) {
    return round.votes[side[0]][0] === round.red ? "hit the red token" : "voted alone";
  }
  if (!side.includes(round.storyteller)) return "missed the card";
  return votersFor(round, round.card).length ? "clue was too plain" : "clue was too obscure";
}
