// The Statistics screen: how the person has done in their saved games.

import { get, lobby } from "../api.js";
import { h } from "../dom.js";
import { empty, meter, showPage, table } from "../parts.js";
import { entry, percent, say } from "../words.js";

// By the moves that were tried, those of them that went well.
const SKILLS = {
  told: "split",
  guessed: "found",
  voted: "joined",
  called: "counted",
  challenged: "caught",
};

export async function statistics(signal) {
  const [{ games }, record] = await Promise.all([lobby(), get("statistics")]);
  signal.throwIfAborted();
  const counts = record.move_counts;
  const total = (field) => record.games.reduce((sum, game) => sum + game[field], 0);
  const decoys = say("statistics.decoys", { count: counts.gave ?? 0 });
  const figure = (name, count) =>
    h(
      "div.panel.figure",
      h("b.numeral", count),
      h("span", say(`statistics.figure.${name}`, { count, decoys })),
    );
  const skill = (tried) => {
    const [good, count] = [counts[SKILLS[tried]] ?? 0, counts[tried]];
    const share = good / count;
    return h(
      "div.panel.skill",
      h("h2", say(`statistics.skill.${tried}.title`)),
      h("b.numeral", percent(share)),
      meter(share),
      h("p.quiet", say(`statistics.skill.${tried}.text`, { good, count })),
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
  const head = entry("statistics.columns").map((title) => h("th", { scope: "col" }, title));
  const body = [
    h(
      "div.figures",
      figure("played", total("played")),
      figure("won", total("won")),
      figure("streak", record.streak),
      counts.gave && figure("fooled", counts.fooled ?? 0),
    ),
    h(
      "div.figures.skills",
      Object.keys(SKILLS)
        .filter((tried) => counts[tried])
        .map(skill),
    ),
    record.games.length > 0 && h("div.panel", table(head, record.games.map(row))),
  ];
  const blank = !record.games.length && !Object.keys(counts).length;
  const nothing = empty(say("statistics.none.title"), say("statistics.none.text"));
  showPage("statistics", say("statistics.heading"), blank ? nothing : body);
}
