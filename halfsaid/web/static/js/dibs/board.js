// The sixteen spaces, with their tokens, locks and the lines that are one lock from winning.

import { arrowKeys, h, icon, marked, put, svg } from "../dom.js";
import { capital, percent, say } from "../words.js";

/** @import { DibsScene, Space } from "../reply.js" */
/** @import { DibsReply } from "../types.js" */

export const SIGNS = ["sun", "moon"];
const SIDE = 4;
const SMALLEST_TYPE = 70;

export function token(team, locked = false) {
  return h(
    "span.counter.disc",
    { class: SIGNS[team], "aria-hidden": "true" },
    icon(locked ? "lock" : SIGNS[team]),
  );
}

/**
 * `before` is the board as it was last drawn, so that only what changed is animated.
 * @param {DibsReply} snapshot
 * @param {Space[] | null} before
 */
export function board(snapshot, before) {
  const { view, scene } = snapshot;
  const { teams, threats } = scene;
  const stake = (team) => say("board.wins", { team: teams[team] });
  const crown = (team) =>
    h("span", { class: SIGNS[team], title: capital(stake(team)) }, icon("crown"));

  /** @param {Space} space */
  function space({ category, team, locked }, at) {
    const old = before?.[at];
    const wins = [...new Set(threats.filter(({ open }) => open === at).map((each) => each.team))];
    const look = {
      [SIGNS[team] ?? "free"]: true,
      locked,
      gone: category === null,
      called: view.call?.space === at && view.phase !== "penalty",
      winning: view.line.includes(at),
      fresh: category !== null && category !== old?.category,
      taken: old && (team !== old.team || locked !== old.locked),
    };
    const hold = locked ? "board.holder.locked" : "board.holder.held";
    const holder = team === null ? [] : [say(hold, { team: teams[team] })];
    const label = [category ?? say("board.gone"), ...holder, ...wins.map(stake)].join(", ");
    return h(
      "li",
      { "--at": before ? 0 : at },
      h(
        "button.space",
        { type: "button", class: look, "aria-label": label, disabled: true },
        h("span.category", category),
        team !== null && token(team, locked),
        h("span.stakes", wins.map(crown)),
        h("span.odds"),
      ),
    );
  }

  const grid = h("ul.grid", { "aria-label": say("board.label") }, view.board.map(space));
  arrowKeys(grid, ".space");
  const spaces = [...grid.querySelectorAll(".space")];
  new ResizeObserver(() => grid.querySelectorAll(".category").forEach(shrinkToFit)).observe(grid);
  const strokes = threats.map(({ line, team }) => stroke(line, team, "threat"));
  if (view.line.length) strokes.push(stroke(view.line, view.board[view.line[0]].team, "won"));
  const lines = svg(
    "svg.lines",
    { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    strokes,
  );
  const below = !snapshot.outcome && [
    scene.last_vote && h("p.last-vote", marked(scene.last_vote)),
    warning(scene),
  ];
  const frame = h("div", h("div.board", lines, grid), below);

  /** Let the person pick among some spaces, of which one may be picked already. */
  frame.offer = (offered, picked, onpick) => {
    grid.classList.add("picking");
    for (const [at, control] of spaces.entries()) {
      if (!offered.includes(at)) continue;
      control.disabled = false;
      control.ariaPressed = at === picked;
      control.onclick = () => {
        for (const other of spaces) if (!other.disabled) other.ariaPressed = other === control;
        onpick(at);
      };
    }
  };
  frame.showOdds = (chances) => {
    for (const [at, chance] of chances.entries()) {
      if (chance === null || !scene.open_spaces.includes(at)) continue;
      const share = percent(chance);
      put(spaces[at].querySelector(".odds"), share).classList.toggle("good", chance >= 0.5);
      spaces[at].setAttribute("aria-description", say("coach.odds", { share }));
    }
  };
  return frame;
}

/** Fonts differ from one system to the next, so only measuring keeps a long word whole. */
function shrinkToFit(label) {
  const spills = () =>
    label.scrollWidth > label.clientWidth || label.scrollHeight > label.clientHeight + 2;
  label.style.overflowWrap = "normal";
  for (let size = 100; size >= SMALLEST_TYPE; size -= 5) {
    label.style.fontSize = `${size}%`;
    if (!spills()) return;
  }
  label.style.overflowWrap = "anywhere";
}

function stroke(line, team, look) {
  const centre = (at) => [(at % SIDE) + 0.5, Math.floor(at / SIDE) + 0.5];
  const [[x1, y1], [x2, y2]] = [centre(line[0]), centre(line.at(-1))];
  return svg("line", { x1, y1, x2, y2, class: `${look} ${SIGNS[team]}` });
}

/** @param {DibsScene} scene */
function warning({ threats, warning: words }) {
  const quiet = !threats.length;
  return h("p.threats.centred", { class: { quiet } }, !quiet && icon("crown"), words);
}
