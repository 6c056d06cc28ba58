import { get, lobby } from "../api.js";
import { h, show } from "../dom.js";
import { empty, meter, siteBar } from "../parts.js";
import { count, percent } from "../words.js";

// A title, the deed that went well, the deed that was tried, and what that was.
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
  const { deeds } = record;
  const total = (field) => record.games.reduce((sum, game) => sum + game[field], 0);
  const figure = (value, label) => h("div.panel.figure", h("b", value), h("span", label));
  const counted = (value, noun, rest) => figure(value, `${noun}${value === 1 ? "" : "s"} ${rest}`);
  const skill = ([title, good, tried, what]) => {
    const share = (deeds[good] ?? 0) / deeds[tried];
    return h(
      "div.panel.skill",
      h("h2", title),
      h("b", percent(share)),
      meter(share),
      h("p.quiet", `${deeds[good] ?? 0} of ${deeds[tried]} ${what}`),
    );
  };
  const row = ({ game, played, won, best }) =>
    h(
      "tr",
      h("th", { scope: "row" }, games[game].title),
      [played, won, record.draws[game] ?? 0, percent(won / played), best].map((value) => h("td", value)),
    );
  const head = [
    "Game",
    "Played",
    "Won",
    "Drawn",
    "Win rate",
    "Best score",
  ].map((title) => h("th", { scope: "col" }, title));
  const body = [
    h(
      "div.figures",
      counted(total("played"), "game", "finished"),
      figure(total("won"), "won"),
      counted(record.streak, "win", "in a row"),
      deeds.gave && counted(deeds.fooled ?? 0, "vote", `drawn by ${count(deeds.gave, "decoy")}`),
    ),
    h("div.figures.skills", SKILLS.filter(([, , tried]) => deeds[tried]).map(skill)),
    record.games.length > 0 &&
      h("div.panel", h("table", h("thead", h("tr", head)), h("tbody", record.games.map(row)))),
  ];
  const blank = !record.games.length && !Object.keys(deeds).length;
  show(
    "Statistics",
    siteBar(),
    h(
      "main.page",
      h("h1", "Your record"),
      blank ? empty("Nothing to count yet", "Play a round, and your record begins.") : body,
    ),
  );
}
