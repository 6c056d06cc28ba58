// The result: who won, the scores over time and the best clue.

import { h, svg } from "../dom.js";
import { afterwards, winners } from "../ending.js";
import { tally } from "../friends/tally.js";
import { faces, picture } from "../parts.js";
import { isOwn, quoted, say } from "../words.js";

/** @import { Standing } from "../reply.js" */
/** @import { DixitGame, DixitReply } from "../types.js" */

const CHART = { width: 440, height: 270, left: 30, right: 24, top: 16, bottom: 26 };
const MARKER = 22;

const panel = (name, ...content) =>
  h(`section.panel.column.${name}`, h("h2", say(`result.title.${name}`)), content);

/** @param {DixitGame} game */
export function ending(game) {
  const { snapshot } = game;
  return h(
    "section.stage.column.ending",
    { "data-phase": "over" },
    winners(snapshot),
    h(
      "div.results",
      standings(snapshot),
      panel("rounds", chart(snapshot)),
      bestClue(snapshot),
      tally(snapshot),
    ),
    h("div.dock.flow", afterwards(game)),
  );
}

/** @param {DixitReply} snapshot */
function standings(snapshot) {
  const sides = snapshot.scene.ending.standings;

  /** @param {Standing} standing */
  function row({ side, label, rank, score, points }) {
    const parts = Object.entries(points).filter(([, gained]) => gained);
    return h(
      "li.row",
      { class: isOwn(snapshot, ...side) && "own" },
      h("span.rank", rank),
      faces(snapshot.characters, side),
      h("div", h("b", label), h("small", parts.map(([source, n]) => `${n} ${source}`).join(" · "))),
      h("b.points.numeral", score),
    );
  }

  const crowded = sides.length > 6;
  return panel("scores", h("ol.standings", { class: { crowded } }, sides.map(row)));
}

/** @param {DixitReply} snapshot */
function chart(snapshot) {
  const { width, height, left, right, top, bottom } = CHART;
  const { history, scores } = snapshot.view;
  const step = 5 * Math.ceil(Math.max(...scores, 1) / 25);
  const most = step * Math.ceil(Math.max(...scores, 1) / step);
  const y = (score) => height - bottom - ((height - top - bottom) * score) / most;

  // A face that would cover a better player's stands further to the right.
  const markers = [];
  for (const { side } of snapshot.scene.ending.standings) {
    const seat = side.find((each) => isOwn(snapshot, each)) ?? side[0];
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
    (_, at) =>
      (at + 1) % every === 0 &&
      svg("text", { x: x(at + 1), y: height - 6, "text-anchor": "middle" }, at + 1),
  );

  const colour = (seat) => ({
    "--colour": `var(--seat-${seat})`,
    class: isOwn(snapshot, seat) && "own",
  });

  /** @param {{seat: number}} marker */
  function line({ seat }) {
    const running = [0, ...history.map((round) => round.scores[seat])];
    const points = running.map((score, at) => `${x(at)},${y(score)}`);
    return svg("g", colour(seat), svg("polyline", { points: points.join(" ") }));
  }

  /** @param {{seat: number, cy: number, column: number}} marker */
  function marker({ seat, cy, column }) {
    const [cx, r] = [end + MARKER * column, MARKER / 2];
    const box = { x: cx - r, y: cy - r, width: MARKER, height: MARKER };
    return svg(
      "g",
      colour(seat),
      svg("circle", { cx, cy, r }),
      svg("use", { href: `#${snapshot.characters[seat].animal}`, ...box }),
    );
  }

  const about = {
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": say("result.chart", { count: history.length }),
  };
  return svg("svg.chart", about, grid, rounds, markers.map(line).reverse(), markers.map(marker));
}

/** @param {DixitReply} snapshot */
function bestClue({ view, scene, pictures }) {
  if (!scene.best) return null;
  const [at, credit] = scene.best;
  return panel(
    "best",
    picture(pictures[scene.rounds[at].card]),
    h("blockquote", h("bdi", quoted(view.history[at].clue))),
    h("p.quiet", credit),
  );
}
