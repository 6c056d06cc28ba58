// The bots' thinking in a round that is over. A user's own bot may have written anything.

import { h } from "../dom.js";
import { dialog } from "../overlays.js";
import { face, meter, picture } from "../parts.js";
import { percent, quoted, who } from "../words.js";

export function openThinking(snapshot, round, shown, thoughts) {
  const telling = thoughts.find(({ note }) => Number.isFinite(note.aimed));
  const votes = thoughts.filter(
    ({ note }) => note.chances?.length === round.table.length && Array.isArray(note.chances),
  );
  const said = thoughts.filter(({ note }) => typeof note.reason === "string");
  dialog(
    "What were they thinking?",
    "thinking",
    telling && storyteller(snapshot, round, shown, telling.note),
    votes.length > 0 && rankings(snapshot, round, votes),
    said.length > 0 && reasons(snapshot, round, said),
    !telling &&
      !votes.length &&
      !said.length &&
      h("p", "These bots kept their thoughts to themselves."),
  );
}

function reasons(snapshot, round, said) {
  function row({ actor, move, note }) {
    const places = move.cards?.map((card) => round.table.indexOf(card) + 1);
    const did = places ? `voted for ${places.join(" and ")}` : `told ${quoted(move.clue)}`;
    const why = note.reason ? quoted(note.reason) : "It gave no reason.";
    return h(
      "p",
      h("strong", who(snapshot, actor)),
      typeof note.model === "string" && ` (${note.model})`,
      ` ${did}. `,
      h("bdi", note.at_random ? "It gave no usable reply, so this was at random." : why),
    );
  }
  return h("section.reasons", h("h3", "In their own words"), said.map(row));
}

function storyteller(snapshot, round, { found, voting }, { aimed, passed }) {
  const others = Array.isArray(passed)
    ? passed.filter((other) => Number.isFinite(other?.share))
    : [];
  const row = ({ clue, share }, given) =>
    h(
      "li",
      { class: given ? "given" : "" },
      h("bdi", quoted(clue)),
      meter(share),
      h("span", percent(share)),
    );
  return h(
    "section.aim",
    round.card !== null && picture(snapshot.pictures[round.card]),
    h(
      "div",
      h("h3", `${who(snapshot, round.storyteller)} aimed for ${percent(aimed)} of the table`),
      round.card !== null &&
        h(
          "p.quiet",
          `${found} of ${voting} found the card.`,
          others.length > 0 && " These clues were in the running:",
        ),
      h("ul", row({ clue: round.clue, share: aimed }, true), others.map((other) => row(other))),
    ),
  );
}

function rankings(snapshot, round, votes) {
  const column = (card, at) =>
    h(
      "th",
      { scope: "col", class: card === round.card ? "told" : "" },
      picture(snapshot.pictures[card], { decorative: true }),
      h("span", at + 1),
    );

  function row({ actor, move, note }) {
    const cell = (chance, at) => {
      const voted = move.cards.includes(round.table[at]);
      if (round.owners[at] === actor && round.card !== null) return h("td.quiet", "own");
      return h(
        "td",
        { class: voted ? "voted" : "", "--share": chance },
        percent(chance),
        voted && h("span.unseen", ", voted"),
      );
    };
    return h(
      "tr",
      h("th", { scope: "row" }, h("span", face(snapshot.characters, actor), who(snapshot, actor))),
      note.chances.map(cell),
    );
  }

  return h(
    "section",
    h("h3", "How each bot ranked the table"),
    h("p.quiet", "The chance that it gave each card. A ring marks its vote."),
    h(
      "div.scroll",
      { tabindex: 0 },
      h(
        "table",
        h("thead", h("tr", h("td"), round.table.map(column))),
        h("tbody", votes.toSorted((a, b) => a.actor - b.actor).map(row)),
      ),
    ),
  );
}
