// The Statistics screen: how the person has done in their saved games.

import { get, lobby } from "../api.js";
import { h } from "../dom.js";
import { empty, meter, showPage, table } from "../parts.js";
import { count, percent } from "../words.js";

// A title, the moves that went well, those that were tried, and what that was.
const SKILLS = [
  ["Telling", "split", "told", "clues split the table"],
  ["Guessing", "found", "guessed", "cards found"],
  ["Party", "joined", "voted", "votes scored with a crowd"],
  ["Calling dibs", "counted", "called", "calls counted"],
  ["Challenging", "caught", "challenged", "challenges stopped the call"],
];

export async function statistics(signal) {
  const [{ games }, record] = await Promise.all([lobby(), get("statistics")]);
  signal.throwIfAborted();
  const counts = record.move_counts;
  const total = (field) => record.games.reduce((sum, game) => sum + game[field], 0);
  const figure = (value, label) => h("div.panel.figure", h("b.numeral", value), h("span", label));
  const counted = (value, noun, rest) => figure(value, `${noun}${value === 1 ? "" : "s"} ${rest}`);
  const skill = ([title, good, tried, what]) => {
    const share = (counts[good] ?? 0) / counts[tried];
    return h(
      "div.panel.skill",
      h("h2", title),
      h("b.numeral", percent(share)),
      meter(share),
      h("p.quiet", `${counts[good] ?? 0} of ${counts[tried]} ${what}`),
    );
  };
  const row = ({ game, played, won, best }) =>
    h(
      "tr",
      h("th", { scope: "row" }, games[game].title),
      [played, won, record.draws[game] ?? 0, percent(won / played), best].map((value) =>
        h("td", value),
      ),
    );
  const head = ["Game", "Played", "Won", "Drawn", "Win rate", "Best score"].map((title) =>
    h("th", { scope: "col" }, title),
  );
  const body = [
    h(
      "div.figures",
      counted(total("played"), "game", "finished"),
      figure(total("won"), "won"),
      counted(record.streak, "win", "in a row"),
      counts.gave && counted(counts.fooled ?? 0, "vote", `drawn by ${count(counts.gave, "decoy")}`),
    ),
    h("div.figures.skills", SKILLS.filter(([, , tried]) => counts[tried]).map(skill)),
    record.games.length > 0 && h("div.panel", table(head, record.games.map(row))),
  ];
  const blank = !record.games.length && !Object.keys(counts).length;
  const nothing = empty("Nothing to count yet", "Play a round, and your record begins.");
  showPage("statistics", "Your record", blank ? nothing : body);
}
