// The sixteen spaces, with their tokens, locks and the lines that are one lock from winning.

import { arrowKeys, h, icon, put, svg } from "../dom.js";
import { percent } from "../words.js";

export const TEAMS = [
  { name: "Suns", sign: "sun" },
  { name: "Moons", sign: "moon" },
];
const SIDE = 4;
const SMALLEST_TYPE = 70;
const RECENT_EVENTS = 6;

export function token(team, locked = false) {
  return h(
    "span.counter",
    { class: TEAMS[team].sign, "aria-hidden": "true" },
    icon(locked ? "lock" : TEAMS[team].sign),
  );
}

/** `before` is the board as it was last drawn, so that only what changed is animated. */
export function board(sight, before) {
  const { view, guide } = sight;
  const threats = sight.outcome ? [] : guide.threats;

  function space({ category, team, locked }, at) {
    const old = before?.[at];
    const wins = [
      ...new Set(threats.filter((threat) => threat.open === at).map((threat) => threat.team)),
    ];
    const look = {
      [TEAMS[team]?.sign ?? "free"]: true,
      locked,
      gone: category === null,
      called: view.call?.space === at && view.phase !== "penalty",
      winning: view.line.includes(at),
      fresh: category !== null && category !== old?.category,
      taken: old && (team !== old.team || locked !== old.locked),
    };
    const holder = team === null
      ? ""
      : `, ${locked ? "locked" : "held"} by the ${TEAMS[team].name}`;
    const stakes = wins.map((side) => `, a lock here wins for the ${TEAMS[side].name}`).join("");
    return h(
      "li",
      { "--at": before ? 0 : at },
      h(
        "button.space",
        {
          type: "button",
          class: Object.keys(look).filter((name) => look[name]).join(" "),
          "aria-label": `${category ?? "No card until the turn ends"}${holder}${stakes}`,
          disabled: true,
        },
        h("span.category", category),
        team !== null && token(team, locked),
        h(
          "span.stakes",
          wins.map(
            (side) => h(
              "span",
              { class: TEAMS[side].sign, title: `A lock here wins for the ${TEAMS[side].name}` },
              icon("crown"),
            ),
          ),
        ),
        h("span.odds"),
      ),
    );
  }

  const grid = arrowKeys(
    h("ul.grid", { "aria-label": "The board" }, view.board.map(space)),
    ".space",
  );
  const spaces = [...grid.querySelectorAll(".space")];
  new ResizeObserver(() => grid.querySelectorAll(".category").forEach(shrinkToFit)).observe(grid);
  const strokes = threats.map(({ line, team }) => stroke(line, team, "threat"));
  if (view.line.length) strokes.push(stroke(view.line, view.board[view.line[0]].team, "won"));
  const lines = svg(
    "svg.lines",
    { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    strokes,
  );
  const below = !sight.outcome && [lastVote(view), warning(threats, guide.team)];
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
      if (chance === null || !guide.callable_spaces.includes(at)) continue;
      put(
        spaces[at].querySelector(".odds"),
        percent(chance),
      ).classList.toggle("good", chance >= 0.5);
      spaces[at].setAttribute("aria-description", `${percent(chance)} likely to fit`);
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
  return svg("line", { x1, y1, x2, y2, class: `${look} ${TEAMS[team].sign}` });
}

function lastVote({ history }) {
  const recent = history.slice(-RECENT_EVENTS);
  const at = recent.findLastIndex(({ kind }) => kind === "vote");
  if (at < 0) return null;
  const { ballots, upheld } = recent[at];
  const ayes = ballots.filter(Boolean).length;
  const verdict = upheld ?? recent[at + 1]?.upheld;
  const result = verdict == null ? "a tie" : verdict ? "upheld" : "thrown out";
  return h(
    "p.last-vote",
    `Last vote: ${ayes} for, ${ballots.length - ayes} against, `,
    h("b", result, upheld === null && verdict != null && " by the referee"),
  );
}

function warning(threats, ours) {
  const teams = new Set(threats.map(({ team }) => team));
  if (!teams.size) {
    return h("p.threats.quiet", "Win a space twice to lock it. Three locks in a line win.");
  }
  const words = teams.size === 2
    ? "Both teams are"
    : teams.has(ours) ? "Your team is" : `The ${TEAMS[1 - ours].name} are`;
  return h("p.threats", icon("crown"), `${words} one lock from winning.`);
}
