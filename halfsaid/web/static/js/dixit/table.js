// The table of Dixit, Odyssey, Party and Team: who sits there, the stage and the score track.

import { announce, button, h, icon, iconButton, show } from "../dom.js";
import { draft, placeOf } from "../drafts.js";
import { isOnlooker } from "../words.js";
import { ending } from "./ending.js";
import { reveal } from "./reveal.js";
import { seats, track } from "./scores.js";
import { cardKeys } from "./spread.js";
import { turn } from "./turns.js";

const BEAT = 1100;
// A key this soon after a reveal comes up was meant for what was there before.
const GLANCE_MILLISECONDS = 800;
// A shared screen has no one to press its button.
const SHOWING_MILLISECONDS = 12000;
const KEYS = [
  ["1 to 9, 0", "Pick a card"],
  ["Arrows", "Move among the cards"],
  ["Enter", "Pick a card; again to play it"],
  ["Z", "Enlarge the card"],
];

export function dixitTable(game) {
  const played = () => game.snapshot.view.history.length;
  // How many reveals the person has moved on from. Any tab comes back to an unread one, and a
  // browser that has not seen this game begins with the last.
  const reading = draft(`${placeOf(game.snapshot)} reveals`);
  let read = reading.get("read", game.snapshot.outcome ? played() : 0);
  reading.set("read", read);
  const isUnread = () => read < played() && (game.snapshot.outcome !== null || !game.snapshot.scene.has_moved);
  // With guests the game goes on meanwhile, and the reveal that is being read stays up.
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
  if (isOnlooker(game.snapshot)) {
    const watch = setInterval(() => {
      const { view, outcome } = game.snapshot;
      const isOvertaken = view.clue !== null || outcome || held < played();
      if (held && isOvertaken && performance.now() > readyAt + SHOWING_MILLISECONDS) moveOn({ detail: 1 });
    }, GLANCE_MILLISECONDS);
    game.signal.addEventListener("abort", () => clearInterval(watch));
  }

  function browse(round, way) {
    browsing = round;
    direction = way;
    game.bookmark(round);
    draw();
  }

  function replay(round = 1) {
    browse(Math.min(Math.max(round, 1), played()) || null, game.snapshot.outcome ? 1 : -1);
  }

  function moveOn({ detail: clicks, timeStamp }) {
    if (!clicks && timeStamp < readyAt) return;
    read = held ?? played();
    held = wasLive = null;
    reading.set("read", Math.max(read, reading.get("read", 0)));
    game.run();
  }

  function browser() {
    const step = (name, label, way) => {
      const round = browsing + way;
      const control = iconButton(name, label, () => browse(round, way));
      control.disabled = round < 1 || round > played();
      return control;
    };
    const steps = [step("back", "Earlier round", -1), step("next", "Later round", 1)];
    const leave = button(
      "primary",
      () => browse(null),
      game.snapshot.outcome ? "Back to the result" : "Back to the game",
    );
    const further = steps[direction > 0 ? 1 : 0];
    (further.disabled ? leave : further).dataset.start = "";
    return [
      h("div.stepper", steps[0], h("span", `Round ${browsing} of ${played()}`), steps[1]),
      leave,
    ];
  }

  function onward() {
    const control = button(
      "primary",
      moveOn,
      game.snapshot.outcome && (held ?? played()) === played() ? "See the result" : "Next round",
      icon("next"),
    );
    control.dataset.start = "";
    return control;
  }

  function currentTurn() {
    const { question } = game;
    if (kept?.question !== question) kept = { question, stage: turn(game, onShow) };
    return kept.stage;
  }

  /** Cards that are about to be dealt or turned, so that they do not arrive blank. */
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
    if (live && snapshot.friends) held ??= played();
    if (live && (wasLive === false || (snapshot.friends && !wasLive))) readyAt = performance.now() + GLANCE_MILLISECONDS;
    wasLive = live;
    const round = browsing ?? (live ? held ?? played() : null);
    // Others' moves must not take the keyboard, or the place on the page, from this person.
    const showing = snapshot.friends && (round ? `${round} ${live || played()}` : game.question);
    if (showing && showing === drawn) {
      if (!round) document.querySelector(".seats")?.replaceWith(seats(snapshot));
      return;
    }
    drawn = showing;
    let stage;
    if (round) {
      stage = reveal(snapshot, round, { live, onShow, controls: live ? onward() : browser() });
    }
    else if (outcome) stage = ending(game, () => replay());
    else stage = currentTurn();
    onShow = new Set([...stage.querySelectorAll("[data-card]")].map((card) => card.dataset.card));

    const past = round && view.history[round - 1];
    const { heading, goal } = round ? scene.rounds[round - 1] : scene;
    const where = outcome && !round ? "The result" : [heading, goal && h("span.goal", ` · ${goal}`)];
    const history = played() > 0 && iconButton("rounds", "Earlier rounds", () => browse(played(), -1));
    const over = outcome && !round;
    show(
      game.kind.title,
      game.bar(where, history),
      game.strip,
      h(
        "main.table",
        { class: live ? "live" : "", "aria-busy": String(game.sending) },
        !over && seats(snapshot, past),
        stage,
        track(snapshot, past),
      ),
    );
    scrollTo(0, 0);
    announce(stage.querySelector(".prompt").innerText);
  }

  return {
    keys: KEYS,
    draw,
    replay,
    isHeld: isUnread,
    pace: () => ({ moves: null, beat: BEAT }),
  };
}
