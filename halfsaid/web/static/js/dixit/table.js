// The table of Dixit, Odyssey, Party and Team: who sits there, the stage and the score track.

import { announce, button, h, icon, iconButton, show } from "../dom.js";
import { count } from "../words.js";
import { ending } from "./ending.js";
import { reveal } from "./reveal.js";
import { seats, track } from "./scores.js";
import { cardKeys } from "./spread.js";
import { turn } from "./turns.js";

const BEAT = 1100;

export function dixitTable(game) {
  const played = () => game.sight.view.history.length;
  const note = `halfsaid-read-${game.sight.id}`;
  // How many reveals the person has moved on from. A reload comes back to an unread one.
  let read = Math.min(Number(sessionStorage.getItem(note) ?? played()), played());
  let browsing = null;
  let onShow = new Set();
  // The stage of the turn in hand, so that looking back does not lose a half-typed clue.
  let kept = null;
  const fetched = new Map();
  cardKeys(game.signal);

  function browse(round) {
    browsing = round;
    draw();
  }

  function moveOn() {
    read = played();
    game.run();
  }

  function browser() {
    const step = (name, label, round) => {
      const control = iconButton(name, label, () => browse(round));
      control.disabled = round < 1 || round > played();
      return control;
    };
    const steps = [
      step("back", "Earlier round", browsing - 1),
      step("next", "Later round", browsing + 1),
    ];
    const leave = button(
      "primary",
      () => browse(null),
      game.sight.outcome ? "Back to the result" : "Back to the game",
    );
    (steps.findLast((control) => !control.disabled) ?? leave).dataset.start = "";
    return [
      h("div.stepper", steps[0], h("span", `Round ${browsing} of ${played()}`), steps[1]),
      leave,
    ];
  }

  function onward() {
    const control = button(
      "primary",
      moveOn,
      game.sight.outcome ? "See the result" : "Next round",
      icon("next"),
    );
    control.dataset.start = "";
    return control;
  }

  function currentTurn() {
    if (kept?.sight !== game.sight || game.sight.bots_due) {
      kept = { sight: game.sight, stage: turn(game, onShow) };
    }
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
    const { sight } = game;
    fetchAhead(sight);
    const { view, implied, outcome } = sight;
    sessionStorage.setItem(note, read);
    const live = browsing === null && read < played();
    const round = browsing ?? (live ? played() : null);
    let stage;
    if (round) {
      stage = reveal(sight, round, { live, onShow, controls: live ? onward() : browser() });
    }
    else if (outcome) stage = ending(game, () => browse(1));
    else stage = currentTurn();
    onShow = new Set([...stage.querySelectorAll("[data-card]")].map((card) => card.dataset.card));

    const past = round && view.history[round - 1];
    const number = `Round ${round ?? played() + 1}${implied.last_round ? ` of ${implied.last_round}` : ""}`;
    const goal = implied.winning_score
      ? `first to ${implied.winning_score}`
      : !implied.last_round && !round && `${count(view.pile_size, "card")} left`;
    const where = outcome && !round ? "The result" : [number, goal && h("span.goal", ` · ${goal}`)];
    const history = played() > 0 && iconButton("rounds", "Earlier rounds", () => browse(played()));
    const over = outcome && !round;
    show(
      game.kind.title,
      game.bar(where, history),
      h(
        "main.table",
        { class: live ? "live" : "" },
        !over && seats(sight, past),
        stage,
        track(sight, past),
      ),
    );
    scrollTo(0, 0);
    announce(stage.querySelector(".prompt").innerText);
  }

  return {
    draw,
    replay: () => browse(1),
    isHeld: () => read < played(),
    pace: () => ({ moves: null, beat: BEAT }),
  };
}
