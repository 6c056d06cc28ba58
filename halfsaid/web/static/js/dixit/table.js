// The table of Dixit, Odyssey, Party and Team: who sits there, the stage and the score track.

import { button, iconButton, stepper } from "../controls.js";
import { announce, h, icon, show } from "../dom.js";
import { draft, placeOf } from "../drafts.js";
import { entry, say } from "../words.js";
import { ending } from "./ending.js";
import { reveal } from "./reveal.js";
import { seats, track } from "./scores.js";
import { cardKeys } from "./spread.js";
import { turn } from "./turns.js";

/** @import { DixitGame, DixitReply, Table } from "../types.js" */

const BEAT = 1100;
// A key this soon after a reveal comes up was meant for what was there before.
const GLANCE_MILLISECONDS = 800;

/**
 * @param {DixitGame} game
 * @returns {Table}
 */
export function table(game) {
  const played = () => game.snapshot.view.history.length;
  // How many reveals the person has moved on from. Any tab comes back to an unread one, and a
  // browser that has not seen this game begins with the last.
  const reading = draft(`${placeOf(game.snapshot)} reveals`);
  let read = reading.get("read", game.snapshot.outcome ? played() : 0);
  reading.set("read", read);
  const isUnread = () =>
    read < played() && (game.snapshot.outcome !== null || !game.snapshot.scene.has_moved);
  // The game goes on meanwhile, and the reveal that is being read stays up.
  let held = null;
  let wasLive = null;
  let readyAt = 0;
  let browsing = null;
  // Which way Enter goes on through the rounds.
  let direction = 1;
  let onShow = new Set();
  // The stage of the turn in hand, so that looking back does not lose a half-typed clue.
  let kept = null;
  let drawn = null;
  const fetched = new Map();
  cardKeys(game.signal);

  function browse(round, way) {
    browsing = round;
    direction = way;
    game.bookmark(round);
    draw();
  }

  function replay(round = 1) {
    browse(Math.min(Math.max(round, 1), played()) || null, game.snapshot.outcome ? 1 : -1);
  }

  function moveOn() {
    read = held ?? played();
    held = wasLive = null;
    reading.set("read", Math.max(read, reading.get("read", 0)));
    game.run();
  }

  function browser() {
    const place = h("span", say("dixit.round_of", { number: browsing, last: played() }));
    const steps = stepper("replay.round", place, (way) => browse(browsing + way, way));
    steps.firstChild.disabled = browsing <= 1;
    steps.lastChild.disabled = browsing >= played();
    const back = say(game.snapshot.outcome ? "replay.leave.result" : "replay.leave.game");
    const leave = button("primary", () => browse(null), back);
    const further = direction > 0 ? steps.lastChild : steps.firstChild;
    (further.disabled ? leave : further).dataset.start = "";
    return [steps, leave];
  }

  function onward() {
    const next = game.snapshot.outcome && (held ?? played()) === played() ? "result" : "round";
    const onclick = ({ detail: clicks, timeStamp }) => {
      if (clicks || timeStamp >= readyAt) moveOn();
    };
    const control = button("primary", onclick, say(`result.onward.${next}`), icon("next"));
    control.dataset.start = "";
    return control;
  }

  function currentTurn() {
    const { question } = game;
    if (kept?.question !== question) kept = { question, stage: turn(game, onShow) };
    return kept.stage;
  }

  /**
   * Cards that are about to be dealt or turned, so that they do not arrive blank.
   * @param {DixitReply} snapshot
   */
  function fetchAhead({ view, pictures }) {
    for (const card of [...view.hand, ...view.table]) {
      if (fetched.has(card) || !pictures[card]) continue;
      fetched.set(card, h("img", { src: pictures[card].url }));
    }
  }

  function draw() {
    const { snapshot } = game;
    fetchAhead(snapshot);
    const { view, scene, outcome } = snapshot;
    const live = browsing === null && (held !== null || isUnread());
    if (live) held ??= played();
    if (live && (wasLive === false || (snapshot.friends && !wasLive)))
      readyAt = performance.now() + GLANCE_MILLISECONDS;
    wasLive = live;
    const round = browsing ?? (live ? (held ?? played()) : null);
    // Others' moves must not take the keyboard, or the place on the page, from this person.
    const showing = round ? `${round} ${live || played()}` : game.question;
    if (showing === drawn) {
      if (!round) document.querySelector(".seats")?.replaceWith(seats(snapshot));
      return;
    }
    drawn = showing;
    const over = outcome && !round;
    const stage = round
      ? reveal(snapshot, round, { live, onShow, controls: live ? onward() : browser() })
      : over
        ? ending(game)
        : currentTurn();
    onShow = new Set([...stage.querySelectorAll("[data-card]")].map((card) => card.dataset.card));

    const past = round && view.history[round - 1];
    const { heading, goal } = round ? scene.rounds[round - 1] : scene;
    const where = over ? say("result.heading") : [heading, goal && h("span.goal", goal)];
    const history =
      played() > 0 && iconButton("rounds", say("replay.label.rounds"), () => browse(played(), -1));
    show(
      game.kind.title,
      game.bar(where, history),
      game.strip,
      h(
        "main.table.column",
        { class: { live }, "aria-busy": String(game.sending) },
        !over && seats(snapshot, past),
        stage,
        track(snapshot, past),
      ),
    );
    scrollTo(0, 0);
    announce(stage.querySelector(".prompt").innerText);
  }

  return {
    keys: entry("page.keys.dixit"),
    draw,
    replay,
    isHeld: isUnread,
    beat: BEAT,
  };
}
