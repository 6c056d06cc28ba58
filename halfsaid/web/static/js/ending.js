// How any game's result begins and ends.

import { button, h, icon } from "./dom.js";
import { face } from "./parts.js";
import { capital, names } from "./words.js";

const CONFETTI = 28;

export function winners(sight) {
  const { won, reason } = sight.outcome;
  const seats = won.flatMap((share, seat) => (share ? [seat] : []));
  const shared = won[seats[0]] < 1;
  const verb = seats.length > 1 || seats[0] === 0 ? "win" : "wins";
  let title = `${capital(names(sight, seats))} ${shared ? "share the win" : verb}`;
  if (seats.length > 3) {
    title = shared ? "A shared win" : won[0] ? "Your team wins" : "The other team wins";
  }
  const drawn = seats.length === won.length;
  if (drawn) title = "A draw";
  const fleck = (_, at) =>
    h("i", { "--at": at, "--across": Math.random(), "--colour": `var(--seat-${at % 12})` });
  return h(
    "div.prompt.winners",
    won[0] > 0 && !drawn &&
      h("div.confetti", { "aria-hidden": "true" }, Array.from({ length: CONFETTI }, fleck)),
    h(
      "div.crowned",
      !drawn && icon("crown"),
      h("span.faces", seats.map((seat) => face(sight.characters, seat))),
    ),
    h("h1", title, won[0] === 1 && "!"),
    h("p.advice", `${capital(reason)}.`),
  );
}

export function afterwards(game, replay) {
  return [
    replay,
    h("a.button", { href: `/api/${game.path}/export`, download: true }, icon("download"), "Export"),
    h("a.button", { href: `#/new/${game.sight.view.rules.game}` }, "New game"),
    button("primary", game.rematch, "Rematch"),
  ];
}
