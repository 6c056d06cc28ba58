// The players along the top of the table, and their pieces on the track at its foot.

import { h, icon } from "../dom.js";
import { face, presence } from "../parts.js";
import { entry, say, who } from "../words.js";

/** @import { Reveal } from "../reply.js" */
/** @import { DixitReply } from "../types.js" */

const USUAL_LENGTH = 30;
const MOST_STONES = 50;
const ABREAST = 3;

/**
 * Now, or as they stood after a past round.
 * @param {DixitReply} snapshot
 * @param {Reveal} [past]
 */
export function seats(snapshot, past) {
  const { view, characters, implied } = snapshot;
  const { storyteller, scores } = past || view;
  const { label, state } = entry("seats");

  function seat(at) {
    const due = !past && view.due.includes(at);
    const gained = past?.points[at];
    const count = scores[at];
    const telling = at === storyteller;
    const quill = telling && h("span.quill.disc.ivory", { title: label.teller }, icon("quill"));
    const spoken = h("span.unseen", telling && `, ${state.telling}`, due && `, ${state.due}`, ": ");
    return h(
      "li.seat.row",
      { class: { due, telling, ...presence(snapshot, at) }, "data-stand-in": state.stand_in },
      h("span.portrait", face(characters, at), quill),
      h("span.name.clipped", who(snapshot, at), spoken),
      h("b.score.numeral", { "aria-label": say("seats.points", { count }) }, count),
      gained > 0 && h("span.gained", { "aria-hidden": "true" }, `+${gained}`),
    );
  }

  const side = (members) => h("ul.side", members.map(seat));
  return h(
    "section.seats.wrapping",
    { "aria-label": label.players, class: characters.length > 6 && "crowded" },
    implied.sides.map(side),
  );
}

/**
 * @param {DixitReply} snapshot
 * @param {Reveal | null} past
 */
export function track(snapshot, past) {
  const { view, characters, implied } = snapshot;
  const { scores } = past || view;
  const length = Math.max(
    implied.winning_score ?? USUAL_LENGTH,
    5 * Math.ceil(Math.max(...scores) / 5),
  );
  const stride = length <= MOST_STONES ? 1 : 5 * Math.ceil(length / MOST_STONES / 5);
  const rise = (score) => Math.sin((14 * score) / length).toFixed(2);

  const stones = [];
  for (let score = 0; score <= length; score += stride) {
    const goal = score === implied.winning_score;
    const look = { goal, major: goal || score % (5 * stride) === 0 };
    stones.push(
      h("span.stone", { class: look, "--along": score / length, "--rise": rise(score) }, score),
    );
  }

  function piece(score, seat) {
    const level = scores.flatMap((other, at) => (other === score ? [at] : []));
    const before = score - (past ? past.points[seat] : 0);
    // Pieces on one stone stand side by side, and then behind each other.
    const nth = level.indexOf(seat);
    const abreast = Math.min(level.length, ABREAST);
    const place = {
      "--along": score / length,
      "--from": before / length,
      "--rise": rise(score),
      "--side": (nth % abreast) - (abreast - 1) / 2,
      "--stack": Math.floor(nth / abreast),
    };
    return h("span.piece", { class: score > before && "moving", ...place }, face(characters, seat));
  }

  // The same numbers are beside the players' names.
  return h(
    "div.track",
    { "aria-hidden": "true" },
    h("div.path", stones, scores.map(piece).reverse()),
  );
}
