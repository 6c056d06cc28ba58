// The calls, reasons, challenges and votes of a game, as a conversation.

import { h, icon, marked } from "../dom.js";
import { face, namedFace } from "../parts.js";
import { entry, percent, say, who } from "../words.js";
import { SIGNS, token } from "./board.js";

/** @import { Event } from "../reply.js" */
/** @import { DibsReply } from "../types.js" */

const TOKEN_MOVES = ["place", "flip", "keep", "lock", "remove"];

export function conversation() {
  const { label, empty } = entry("board.talk");
  const log = h("div.talk.column", { role: "region", "aria-label": label, tabindex: 0 });
  log.dataset.empty = empty;
  // One for each event so far.
  const lines = [];

  log.toEnd = () => (log.scrollTop = log.scrollHeight);
  new ResizeObserver(log.toEnd).observe(log);

  /**
   * Catch up with the game, forwards or back. Returns the new lines as text.
   * @param {DibsReply} snapshot
   */
  log.follow = (snapshot) => {
    const { history } = snapshot.view;
    for (const line of lines.splice(history.length)) line.remove();
    const fresh = history
      .slice(lines.length)
      .map((event, at) => render(snapshot, event, lines.length + at));
    lines.push(...fresh);
    log.append(...fresh);
    addBeliefs(snapshot, lines);
    return fresh
      .slice(-3)
      .map((line) => line.innerText)
      .join(" ");
  };
  return log;
}

/**
 * @param {DibsReply} snapshot
 * @param {Event} event
 * @param {number} index
 */
function render(snapshot, event, index) {
  const { kind, actor, reason } = event;
  const { team, words } = snapshot.scene.talk[index];
  const opening =
    (kind === "name" || kind === "pass") &&
    h("p.turn.row.caps", say("dibs.turn", { number: event.turn }));
  const fact = (sign) => h("p.fact.centred", sign, h("span", marked(words)));

  let line;
  if (TOKEN_MOVES.includes(kind)) line = fact(token(team, kind === "lock"));
  else if (kind === "verdict") line = fact(icon("scales"));
  else if (kind === "vote") line = tally(snapshot, event, words);
  else
    line = h(
      "div.said",
      { class: SIGNS[team] },
      face(snapshot.characters, actor),
      h(
        "p.bubble",
        h("small", who(snapshot, actor), " "),
        marked(words),
        reason && h("i", " ", reason),
      ),
    );
  return h("div.line", { class: kind }, opening, line);
}

/**
 * @param {DibsReply} snapshot
 * @param {Event} vote
 */
function tally(snapshot, { ballots }, result) {
  const side = (key, cast) => {
    const seats = ballots.flatMap((ballot, seat) => (ballot === cast ? [seat] : []));
    return h(
      "div",
      h("small", say(`board.tally.${key}`, { count: seats.length })),
      h(
        "span.faces",
        seats.map((seat) => namedFace(snapshot, seat)),
      ),
    );
  };
  return h("div.tally", side("ayes", true), h("b", result), side("noes", false));
}

/**
 * Once a turn is over, a bot owns up to how sure it was of each call.
 * @param {DibsReply} snapshot
 */
function addBeliefs(snapshot, lines) {
  const beliefs = new Map();
  for (const { round, move, note } of snapshot.thoughts) {
    if (move.type === "call" && Number.isFinite(note.belief)) {
      beliefs.set(`${round} ${move.space}`, percent(note.belief));
    }
  }
  snapshot.view.history.forEach(({ kind, turn, space }, at) => {
    const share = kind === "call" && beliefs.get(`${turn} ${space}`);
    if (!share || lines[at].querySelector(".belief")) return;
    lines[at].querySelector(".bubble").append(h("small.belief", say("thinking.belief", { share })));
  });
}
