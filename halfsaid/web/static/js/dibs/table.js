// The table of Ultimate Dibs: the teams, the board, the conversation and the person's answers.

import { get } from "../api.js";
import { leavesField } from "../clicks-and-keys.js";
import { actions, button, stepper } from "../controls.js";
import { announce, focusOn, h, put, show } from "../dom.js";
import { draft } from "../drafts.js";
import { afterwards, winners } from "../ending.js";
import { attempt, dialog } from "../overlays.js";
import { namedFace, presence } from "../parts.js";
import { entry, say } from "../words.js";
import { board, SIGNS, token } from "./board.js";
import { conversation } from "./talk.js";
import { coached, turn } from "./turns.js";

/** @import { DibsGame, DibsReply, Table } from "../types.js" */

/**
 * @param {DibsGame} game
 * @returns {Table}
 */
export function table(game) {
  const talk = conversation();
  const teams = h("section.teams", { "aria-label": say("seats.label.teams") });
  const field = h("div.field-of-play");
  const desk = h("div.desk");
  const main = h("main.dibs", teams, field, h("div.conversation.column", talk, desk));
  let top = null;
  let before = null;
  let drawn = null;
  // While a finished game is replayed: the earlier state that is on show, and its controls.
  /** @type {DibsReply | null} */
  let earlier = null;
  let controls = null;
  let introduction = null;
  // Each question takes the keyboard to its heading, which lies beyond the board.
  desk.addEventListener("keydown", (event) => {
    const space =
      field.querySelector(".space[aria-pressed=true]") ?? field.querySelector(".space:enabled");
    const leaves = event.target.matches("input")
      ? leavesField(event)
      : event.key.startsWith("Arrow");
    if (!space || !leaves) return;
    event.preventDefault();
    space.focus();
  });

  function draw() {
    const snapshot = earlier ?? game.snapshot;
    const { view } = snapshot;
    put(
      teams,
      snapshot.implied.sides.map((side, team) => bench(snapshot, side, team)),
    );
    // Others' moves must not take the keyboard from this person.
    const showing = earlier ?? game.question;
    if (showing === drawn) return;
    drawn = showing;
    const spaces = board(snapshot, before);
    before = view.board;
    put(field, spaces);
    if (!earlier && !snapshot.outcome) spaces.showOdds(coached(snapshot).get("chances", []));
    const fresh = talk.follow(snapshot);
    desk.dataset.phase = earlier
      ? "replay"
      : !game.prompt && !snapshot.outcome
        ? "wait"
        : view.phase;
    if (earlier) {
      if (!controls.isConnected) put(desk, controls);
    } else if (snapshot.outcome) {
      put(desk, winners(snapshot), actions(afterwards(game)));
    } else {
      put(desk, turn(game, spaces));
    }

    // The page stays up between moves, so that the conversation keeps its place.
    if (!top) {
      top = game.bar(h("span"));
      show(game.kind.title, top, game.strip, main);
    }
    put(top.querySelector(".where span"), snapshot.scene.heading);
    talk.toEnd();
    if (!earlier && introduce(snapshot)) {
      drawn = null;
      return;
    }
    if (earlier || !(game.prompt || snapshot.outcome)) return announce(fresh);
    focusOn(desk);
    announce(`${fresh} ${desk.querySelector("h1").textContent}`);
  }

  /**
   * Returns whether the introduction is being read, which holds the game up.
   * @param {DibsReply} snapshot
   */
  function introduce({ id, guide, scene }) {
    const seen = draft(`${id} introduction`);
    if (introduction || !guide?.is_newcomer || seen.get("read")) return !!introduction;
    introduction = dialog(
      say("desk.introduction.title", { team: scene.teams[scene.team] }),
      "narrow introduction",
      scene.introduction.map((paragraph) => h("p", paragraph)),
      actions(button("primary", () => introduction.close(), say("desk.introduction.begin"))),
    );
    introduction.querySelector(".primary").focus({ preventScroll: true });
    introduction.addEventListener("close", () => {
      introduction = null;
      seen.set("read", true);
      game.run();
    });
    game.signal.addEventListener("abort", () => introduction?.remove());
    return true;
  }

  function replay(from = 0) {
    if (!game.snapshot.outcome) return;
    const range = { type: "range", min: 0, max: game.snapshot.state, value: from };
    const label = say("replay.label.move");
    const slider = h("input", { ...range, "aria-label": label, oninput: () => go(0) });

    async function go(by) {
      slider.valueAsNumber += by;
      const at = slider.valueAsNumber;
      await attempt(async () => {
        const snapshot = await get(`${game.path}?at=${at}`);
        if (at !== slider.valueAsNumber || !controls) return;
        earlier = snapshot;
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
      h("h1", say("replay.label.replay")),
      stepper("replay.move", slider, go),
      actions(button("primary", leave, say("replay.leave.result"))),
    );
    go(0).then(() => slider.focus());
  }

  return {
    keys: entry("page.keys.dibs"),
    draw,
    replay,
    isHeld: () => introduction !== null,
    beat: 0,
  };
}

/** @param {DibsReply} snapshot */
function bench(snapshot, side, team) {
  const { view, scene } = snapshot;
  const acting = scene.acting === team;
  const member = (seat) => {
    const look = { speaking: acting && seat === view.representative, ...presence(snapshot, seat) };
    return h("span", { class: look }, namedFace(snapshot, seat));
  };
  return h(
    "div.team.row.plaque",
    { class: { [SIGNS[team]]: true, acting } },
    token(team),
    h(
      "div",
      h("b", scene.teams[team]),
      team === scene.team && h("span.badge", say("seats.label.own")),
      h("small", say("seats.locks", { count: view.scores[team] })),
    ),
    h("span.faces", side.map(member)),
  );
}
