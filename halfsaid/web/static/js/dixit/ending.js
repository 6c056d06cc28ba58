// The result: who won, the scores over time and the best clue.

import { button, h, icon, svg } from "../dom.js";
import { afterwards, winners } from "../ending.js";
import { face, picture } from "../parts.js";
import { capital, count, quoted, who } from "../words.js";
import { voterCount, votersFor } from "./reveal.js";

const SOURCES = { telling: "telling", finding: "guessing", fooling: "fooling" };
const CHART = { width: 440, height: 270, left: 30, right: 24, top: 16, bottom: 26 };
const MARKER = 22;

export function ending(game, replay) {
  const { sight } = game;
  return h(
    "section.stage.ending",
    { "data-phase": "over" },
    winners(sight),
    h(
      "div.results",
      standings(sight),
      h("section.panel", h("h2", "Round by round"), chart(sight)),
      bestClue(sight),
    ),
    h("div.dock", afterwards(game, button("", replay, icon("rounds"), "Replay"))),
  );
}

function standings(sight) {
  const { scores, points } = sight.outcome;
  const sides = sight.implied.sides.toSorted((a, b) => scores[b[0]] - scores[a[0]]);

  function row(side) {
    const [first] = side;
    const parts = Object.entries(SOURCES).filter(([source]) => points[source][first]);
    return h(
      "li",
      { class: first === 0 ? "own" : "" },
      h("span.rank", 1 + sides.findIndex(([other]) => scores[other] === scores[first])),
      h("span.faces", side.map((seat) => face(sight.characters, seat))),
      h(
        "div",
        h("b", side.map((seat) => capital(who(sight, seat))).join(" & ")),
        sight.view.rules.game !== "party" &&
          h(
            "small",
            parts.map(([source, label]) => `${points[source][first]} ${label}`).join(" · "),
          ),
      ),
      h("b.points", scores[first]),
    );
  }

  return h(
    "section.panel",
    h("h2", "Final scores"),
    h("ol.standings", { class: sides.length > 6 ? "crowded" : "" }, sides.map(row)),
  );
}

function chart(sight) {
  const { width, height, left, right, top, bottom } = CHART;
  const { history, scores } = sight.view;
  const step = 5 * Math.ceil(Math.max(...scores, 1) / 25);
  const most = step * Math.ceil(Math.max(...scores, 1) / step);
  const y = (score) => height - bottom - ((height - top - bottom) * score) / most;

  // A face that would cover a better player's stands further to the right.
  const markers = [];
  for (const [seat] of sight.implied.sides.toSorted(([a], [b]) => scores[b] - scores[a])) {
    const cy = y(scores[seat]);
    const near = markers.filter((other) => Math.abs(other.cy - cy) < MARKER);
    let column = 0;
    while (near.some((other) => other.column === column)) column += 1;
    markers.push({ seat, cy, column });
  }
  const end = width - right - MARKER * Math.max(...markers.map(({ column }) => column));
  const x = (round) => left + ((end - left) * round) / history.length;

  const grid = Array.from({ length: most / step + 1 }, (_, n) => [
    svg("line", { x1: left, x2: end, y1: y(n * step), y2: y(n * step) }),
    svg("text", { x: left - 8, y: y(n * step) + 4, "text-anchor": "end" }, n * step),
  ]);
  const every = Math.ceil(history.length / ((end - left) / 25));
  const rounds = history.map(
    (_, at) => (at + 1) % every === 0 &&
      svg("text", { x: x(at + 1), y: height - 6, "text-anchor": "middle" }, at + 1),
  );

  const colour = (seat) => ({ "--colour": `var(--seat-${seat})`, class: seat === 0 ? "own" : "" });

  function line({ seat }) {
    const points = [
      0,
      ...history.map((round) => round.scores[seat]),
    ].map((score, at) => `${x(at)},${y(score)}`);
    return svg("g", colour(seat), svg("polyline", { points: points.join(" ") }));
  }

  function marker({ seat, cy, column }) {
    const [cx, r] = [end + MARKER * column, MARKER / 2];
    const box = { x: cx - r, y: cy - r, width: MARKER, height: MARKER };
    return svg(
      "g",
      colour(seat),
      svg("circle", { cx, cy, r }),
      svg("use", { href: `#${sight.characters[seat].animal}`, ...box }),
    );
  }

  const about = {
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": `The scores over ${count(history.length, "round")}`,
  };
  return svg("svg.chart", about, grid, rounds, markers.map(line).reverse(), markers.map(marker));
}

/** The one that came nearest to splitting the table in half or, in Party, drew the largest crowd. */
function bestClue(sight) {
  function judge(round) {
    const crowd = (card) => votersFor(round, card).length;
    const card = round.card ?? round.table.toSorted((a, b) => crowd(b) - crowd(a))[0];
    const share = crowd(card) / voterCount(round);
    const merit = round.card === null ? share : -Math.abs(share - 0.5);
    return {
      round,
      card,
      found: crowd(card),
      merit: Math.round(100 * merit) + (round.storyteller === 0) / 2,
    };
  }
  const { round, card, found } = sight.view.history.map(judge).reduce(
    (best, next) => (next.merit > best.merit ? next : best),
  );
  return h(
    "section.panel.best",
    h("h2", "Best clue"),
    picture(sight.pictures[card]),
    h("blockquote", h("bdi", quoted(round.clue))),
    h(
      "p.quiet",
      `By ${who(sight, round.storyteller)} · ${found} of ${voterCount(round)} ${round.card === null ? "chose this card" : "found it"}`,
    ),
  );
}
