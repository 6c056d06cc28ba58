// The picture games on the shared screen: the clue and the cards, beside the scores.

import { cluePrompt, prompt } from "../dixit/prompt.js";
import { revealedCards } from "../dixit/reveal.js";
import { faceDown, tableCards } from "../dixit/spread.js";
import { changeDetector, h, icon, marked, put } from "../dom.js";
import { dots, face, picture, presence } from "../parts.js";
import { quoted, say } from "../words.js";
import { fitted, packed } from "./fitting.js";
import { invitation } from "./invitation.js";
import { result } from "./result.js";

/** @import { Reveal } from "../reply.js" */
/** @import { DixitReply } from "../types.js" */

// A reveal stays up at least this long, unless the next round's cards are needed for its vote.
const SHOWING_MILLISECONDS = 12000;

export function dixit(game, redraw) {
  const stage = h("section.tv-stage");
  const scores = h("ul.tv-scores");
  const invite = invitation(game);
  const [hasStageChanged, haveScoresChanged] = [changeDetector(), changeDetector()];
  let played = game.snapshot.view.history.length;
  let showing = null;

  /**
   * The number of the round whose reveal is to be seen, if any.
   * @param {DixitReply} snapshot
   */
  function revealed({ view, outcome }) {
    if (view.history.length > played) {
      played = view.history.length;
      clearTimeout(showing);
      showing = setTimeout(() => {
        showing = null;
        if (!game.signal.aborted) redraw();
      }, SHOWING_MILLISECONDS);
    }
    if (outcome) return showing && played;
    const isOvertaken = view.table.length > 0 || (view.clue !== null && !showing);
    return isOvertaken ? null : played;
  }

  function update() {
    /** @type {DixitReply} */
    const snapshot = game.snapshot;
    const { view, scene, characters, friends, outcome } = snapshot;
    const round = revealed(snapshot);
    const phase = round ? "reveal" : view.phase;
    if (hasStageChanged(phase, played, characters, outcome && friends.tally)) {
      stage.dataset.showing = phase;
      put(stage, round ? reveal(snapshot, round) : outcome ? ending(snapshot) : turn(snapshot));
    }
    if (haveScoresChanged(round, played, view.due, characters, friends.seats)) {
      put(scores, sides(snapshot, round ? view.history[round - 1] : null));
    }
    invite.update();
    if (outcome && !round) return say("result.heading");
    const { heading } = round ? scene.rounds[round - 1] : scene;
    return [h("span", heading), !outcome && scene.goal && h("span", scene.goal)];
  }
  return { element: h("div.tv-dixit", stage, h("aside.column", scores, invite)), update };
}

function clue(snapshot, round, speaker, ...advice) {
  const words = cluePrompt(snapshot, round, speaker, ...advice);
  fitted(words.querySelector(".speech"), words.querySelector(".clue bdi"));
  return words;
}

const laid = (spread) => packed(h("div.tv-cards.centred", spread), spread);

/** @param {DixitReply} snapshot */
function turn(snapshot) {
  const { view, scene, characters } = snapshot;
  if (!scene.speaker) {
    return h("div.tv-teller.poster", face(characters, view.storyteller), prompt(scene.waiting));
  }
  const cards = view.table.length
    ? tableCards(snapshot, view.table)
    : faceDown(snapshot, [], scene.table_size);
  return [clue(snapshot, view, scene.speaker, scene.waiting, dots()), laid(cards)];
}

/** @param {DixitReply} snapshot */
function reveal(snapshot, number) {
  const { speaker, verdict } = snapshot.scene.rounds[number - 1];
  const round = snapshot.view.history[number - 1];
  return [
    clue(snapshot, round, speaker, h("span.verdict", marked(verdict))),
    laid(revealedCards(snapshot, number, { entrance: "" })),
  ];
}

/** @param {DixitReply} snapshot */
function ending(snapshot) {
  const { view, scene, pictures } = snapshot;
  if (!scene.best) return result(snapshot);
  const [at, credit] = scene.best;
  const words = h("bdi", quoted(view.history[at].clue));
  const best = h(
    "section.panel.tv-best",
    h("h2", say("result.title.best")),
    picture(pictures[scene.rounds[at].card]),
    fitted(h("blockquote", words), words),
    h("p.clipped", credit),
  );
  return result(snapshot, best);
}

/**
 * In the order of play, and at the end in the order of merit.
 * @param {DixitReply} snapshot
 * @param {Reveal | null} past
 */
function sides(snapshot, past) {
  const { view, scene, characters, friends, implied } = snapshot;
  const { storyteller, scores } = past ?? view;
  const standings = !past && scene.ending?.standings;

  const isFree = (seat) => friends.seats[seat].kind === "open";
  const member = (seat) =>
    h(
      "li.row",
      { class: { due: view.due.includes(seat), ...presence(snapshot, seat) } },
      face(characters, seat),
      h("bdi.clipped", isFree(seat) ? say("friends.seat.open") : characters[seat].name),
      presence(snapshot, seat)["stand-in"] && h("span.badge", say("seats.state.stand_in")),
      !standings && seat === storyteller && icon("quill"),
    );
  const side = (seats) =>
    h(
      "li.row.plaque",
      h("ul", seats.map(member)),
      past?.points[seats[0]] > 0 && h("span.gained", `+${past.points[seats[0]]}`),
      h("b.numeral", scores[seats[0]]),
    );
  return (standings ? standings.map((each) => each.side) : implied.sides).map(side);
}
