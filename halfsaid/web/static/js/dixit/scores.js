// The players along the top of the table, and their pieces on the track at its foot.

import { h, icon } from "../dom.js";
import { face, presence } from "../parts.js";
import { count, isOwn, who } from "../words.js";

const USUAL_LENGTH = 30;
const MOST_STONES = 50;
const ABREAST = 3;

/** Now, or as they stood after a past round. */
export function seats(snapshot, past) {
  const { view, characters, implied } = snapshot;
  const { storyteller, scores } = past || view;
  const botsFirst = snapshot.bots_due && !snapshot.friends;

  function seat(at) {
    const due = !past && view.due.includes(at) && !(isOwn(snapshot, at) && botsFirst);
    const gained = past && past.points[at];
    return h(
      "li.seat",
      { class: `${due ? "due" : ""} ${at === storyteller ? "telling" : ""} ${presence(snapshot, at)}` },
      h(
        "span.portrait",
        face(characters, at),
        at === storyteller && h("span.quill", { title: "Storyteller" }, icon("quill")),
      ),
      h(
        "span.name",
        who(snapshot, at),
        h("span.unseen", at === storyteller && ", storyteller", due && ", to move", ": "),
      ),
      h("b.score", { "aria-label": count(scores[at], "point") }, scores[at]),
      gained > 0 && h("span.gained", { "aria-hidden": "true" }, `+${gained}`),
    );
  }

  const side = (members) => h("ul.side", members.map(seat));
  return h(
    "section.seats",
    { "aria-label": "Players", class: characters.length > 6 ? "crowded" : "" },
    implied.sides.map(side),
  );
}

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
    const look = score === implied.winning_score
      ? "major goal"
      : score % (5 * stride) ? "" : "major";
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
    return h(
      "span.piece",
      { class: score > before ? "moving" : "", ...place },
      face(characters, seat),
    );
  }

  // The same numbers are beside the players' names.
  return h(
    "div.track",
    { "aria-hidden": "true" },
    h("div.path", stones, scores.map(piece).reverse()),
  );
}
