// The table of Ultimate Dibs: the teams, the board, the conversation and the person's answers.

import { get } from "../api.js";
import { announce, button, h, icon, iconButton, put, show } from "../dom.js";
import { afterwards, winners } from "../ending.js";
import { attempt } from "../overlays.js";
import { face } from "../parts.js";
import { count } from "../words.js";
import { TEAMS, board, token } from "./board.js";
import { conversation } from "./talk.js";
import { turn } from "./turns.js";

const BEATS = { ballot: 200, call: 1100 };
const BEAT = 800;

export function dibsTable(game) {
  const talk = conversation();
  const teams = h("section.teams", { "aria-label": "Teams" });
  const field = h("div.field-of-play");
  const desk = h("div.desk");
  const main = h("main.dibs", teams, field, h("div.parley", talk, desk));
  let top = null;
  let before = null;
  // While a finished game is replayed: the earlier state that is on show, and its controls.
  let earlier = null;
  let controls = null;
  // Each question takes the keyboard to its heading, which lies beyond the board.
  desk.addEventListener("keydown", (event) => {
    const space = field.querySelector(".space[aria-pressed=true]") ??
      field.querySelector(".space:enabled");
    const typing = event.target.matches("input") && event.key !== "ArrowUp";
    if (!space || typing || !event.key.startsWith("Arrow")) return;
    event.preventDefault();
    space.focus();
  });

  function draw() {
    const sight = earlier ?? game.sight;
    const { view } = sight;
    const spaces = board(sight, before);
    before = view.board;
    put(teams, sight.implied.sides.map((side, team) => bench(sight, side, team)));
    put(field, spaces);
    const fresh = talk.follow(sight);
    desk.dataset.phase = earlier ? "replay" : sight.bots_due ? "wait" : view.phase;
    if (earlier) {
      if (!controls.isConnected) put(desk, controls);
    } else if (sight.outcome) {
      put(
        desk,
        winners(sight),
        h("div.actions", afterwards(game, button("", () => replay(), icon("rounds"), "Replay"))),
      );
    } else {
      put(desk, turn(game, spaces));
    }

    // The page stays up between moves, so that the conversation keeps its place.
    if (!top) show(game.kind.title, (top = game.bar(h("span"))), main);
    put(top.querySelector(".where span"), `Turn ${view.turn}`);
    talk.toEnd();
    if (earlier || sight.bots_due) return announce(fresh);
    const heading = desk.querySelector("h1");
    heading.tabIndex = -1;
    (desk.querySelector("[data-start]") ?? heading).focus({ preventScroll: true });
    announce(`${fresh} ${heading.textContent}`);
  }

  function replay(from = 0) {
    if (!game.sight.outcome) return;
    const last = game.sight.state;
    const slider = h(
      "input",
      { type: "range", min: 0, max: last, value: from, "aria-label": "Move", oninput: () => go(0) },
    );

    async function go(by) {
      slider.valueAsNumber += by;
      const at = slider.valueAsNumber;
      await attempt(async () => {
        const sight = await get(`${game.path}?at=${at}`);
        if (at !== slider.valueAsNumber || !controls) return;
        earlier = sight;
        game.bookmark(at);
        draw();
      })();
    }

    function leave() {
      earlier = controls = null;
      game.bookmark(null);
      draw();
    }

    controls = h(
      "div.replay",
      h("h1", "Replay"),
      h(
        "div.stepper",
        iconButton("back", "Previous move", () => go(-1)),
        slider,
        iconButton("next", "Next move", () => go(1)),
      ),
      h("div.actions", button("primary", leave, "Back to the result")),
    );
    go(0).then(() => slider.focus());
  }

  return {
    draw,
    replay,
    isHeld: () => false,
    pace: () => ({ moves: 1, beat: BEATS[game.sight.view.phase] ?? BEAT }),
  };
}

function bench(sight, side, team) {
  const { view, characters } = sight;
  const acting = !sight.outcome && view.representative % 2 === team;
  const member = (seat) =>
    h(
      "span",
      { class: acting && seat === view.representative ? "speaking" : "" },
      face(characters, seat, { named: true }),
    );
  return h(
    "div.team",
    { class: `${TEAMS[team].sign} ${acting ? "acting" : ""}` },
    token(team),
    h(
      "div",
      h("b", TEAMS[team].name),
      team === 0 && h("span.badge", "Your team"),
      h("small", count(view.scores[team], "lock")),
    ),
    h("span.faces", side.map(member)),
  );
}
