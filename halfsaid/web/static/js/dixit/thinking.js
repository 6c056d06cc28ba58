// The bots' thinking in a round that is over. A user's own bot may have written anything.

import { h } from "../dom.js";
import { dialog } from "../overlays.js";
import { face, meter, picture, table, thumbnail } from "../parts.js";
import { entry, list, percent, quoted, say, who } from "../words.js";

/** @import { Reveal, RoundScene, Thought } from "../reply.js" */
/** @import { DixitReply } from "../types.js" */

const WORDS = entry("thinking");

/**
 * @param {DixitReply} snapshot
 * @param {Reveal} round
 * @param {RoundScene} shown
 * @param {Thought[]} thoughts
 */
export function openThinking(snapshot, round, shown, thoughts) {
  const telling = thoughts.find(({ note }) => Number.isFinite(note.aimed));
  const votes = thoughts.filter(
    ({ note }) => note.chances?.length === round.table.length && Array.isArray(note.chances),
  );
  const said = thoughts.filter(({ note }) => typeof note.reason === "string");
  const seen = thoughts.filter(({ note }) => note.saw?.length > 0);
  const sections = [
    telling && storyteller(snapshot, round, shown, telling.note),
    votes.length > 0 && rankings(snapshot, round, votes),
    seen.length > 0 && sightings(snapshot, round, seen),
    said.length > 0 && reasons(snapshot, round, said),
  ];
  dialog(WORDS.title, "thinking", sections.some(Boolean) ? sections : h("p", WORDS.none));
}

/**
 * A bot says what it saw in the card that it told, or in the first that it voted for.
 * @param {DixitReply} snapshot
 * @param {Reveal} round
 * @param {Thought[]} seen
 */
function sightings(snapshot, round, seen) {
  /** @param {Thought} thought */
  const cardOf = ({ move }) => ("cards" in move ? move.cards[0] : round.card);
  const thingsOf = ({ note }) => note.saw.join(", ");
  /** @param {string} card */
  function row(card, at) {
    const groups = Map.groupBy(
      seen.filter((thought) => cardOf(thought) === card),
      thingsOf,
    );
    const line = ([things, bots]) => {
      const names = list(bots.map(({ actor }) => who(snapshot, actor)));
      return h(
        "p",
        say("thinking.saw.card", { card: at + 1, who: names, count: bots.length, things }),
      );
    };
    return (
      groups.size > 0 &&
      h("li.row", thumbnail(snapshot.pictures[card]), h("div", [...groups].map(line)))
    );
  }
  return h("section.sightings", h("h3", WORDS.saw.title), h("ul", round.table.map(row)));
}

/**
 * @param {DixitReply} snapshot
 * @param {Reveal} round
 * @param {Thought[]} said
 */
function reasons(snapshot, round, said) {
  /** @param {Thought} thought */
  function row({ actor, move, note }) {
    const places = "cards" in move && move.cards.map((card) => round.table.indexOf(card) + 1);
    const did = places
      ? say("thinking.did.vote", { cards: list(places) })
      : say("thinking.did.tell", { clue: move.type === "tell" ? move.clue : "" });
    const why = note.reason ? quoted(note.reason) : WORDS.no_reason;
    return h(
      "p",
      h("strong", who(snapshot, actor)),
      typeof note.model === "string" && ` (${note.model})`,
      ` ${did} `,
      h("bdi", note.at_random ? WORDS.at_random : why),
    );
  }
  return h("section.reasons", h("h3", WORDS.reasons), said.map(row));
}

/**
 * @param {DixitReply} snapshot
 * @param {Reveal} round
 * @param {RoundScene} shown
 */
function storyteller(snapshot, round, { found, voting }, note) {
  const { aimed, passed, adapted } = note;
  const others = Array.isArray(passed)
    ? passed.filter((other) => Number.isFinite(other?.share))
    : [];
  const row = ({ clue, share }, given) =>
    h("li", { class: { given } }, h("bdi", quoted(clue)), meter(share), h("span", percent(share)));
  const aim = { Who: who(snapshot, round.storyteller), share: percent(aimed) };
  return h(
    "section.aim",
    round.card !== null && picture(snapshot.pictures[round.card]),
    h(
      "div",
      h("h3", say("thinking.aimed", aim)),
      round.card !== null &&
        h(
          "p.quiet",
          say("thinking.found", { count: found, voting }),
          others.length > 0 && ` ${WORDS.passed}`,
        ),
      h(
        "ul",
        row({ clue: round.clue, share: aimed }, true),
        others.map((other) => row(other)),
      ),
      ["plainer", "subtler"].includes(adapted) && h("p.quiet", WORDS.adapted[adapted]),
    ),
  );
}

/**
 * @param {DixitReply} snapshot
 * @param {Reveal} round
 * @param {Thought[]} votes
 */
function rankings(snapshot, round, votes) {
  const column = (card, at) =>
    h(
      "th",
      { scope: "col", class: card === round.card && "told" },
      thumbnail(snapshot.pictures[card]),
      h("span", at + 1),
    );

  /** @param {Thought} thought */
  function row({ actor, move, note }) {
    const cell = (chance, at) => {
      const voted = "cards" in move && move.cards.includes(round.table[at]);
      if (round.owners[at] === actor && round.card !== null) return h("td.quiet", WORDS.cell.own);
      const spoken = voted && h("span.unseen", `, ${WORDS.cell.voted}`);
      return h("td", { class: { voted }, "--share": chance }, percent(chance), spoken);
    };
    const voter = h("span.row", face(snapshot.characters, actor), who(snapshot, actor));
    return h("tr", h("th", { scope: "row" }, voter), note.chances.map(cell));
  }

  const rows = votes.toSorted((a, b) => Number(a.actor) - Number(b.actor)).map(row);
  return h(
    "section",
    h("h3", WORDS.ranking),
    h("p.quiet", WORDS.legend),
    h("div.scroll", { tabindex: 0 }, table([h("td"), round.table.map(column)], rows)),
  );
}
