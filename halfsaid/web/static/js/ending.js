// How any game's result begins and ends.

import { button, h, icon } from "./dom.js";
import { face } from "./parts.js";
import { capital, isOwn } from "./words.js";

const CONFETTI = 28;

export function winners(snapshot) {
  const { title, reason, is_draw: drawn, winners: seats } = snapshot.scene.ending;
  const fleck = (_, at) =>
    h("i", { "--at": at, "--across": Math.random(), "--colour": `var(--seat-${at % 12})` });
  return h(
    "div.prompt.winners",
    isOwn(snapshot, ...seats) && !drawn &&
      h("div.confetti", { "aria-hidden": "true" }, Array.from({ length: CONFETTI }, fleck)),
    h(
      "div.crowned",
      !drawn && icon("crown"),
      h("span.faces", seats.map((seat) => face(snapshot.characters, seat))),
    ),
    h("h1", title),
    h("p.advice", `${capital(reason)}.`),
  );
}

export function afterwards(game, replay) {
  if (!game.isHost) return replay;
  const { friends, scene } = game.snapshot;
  const download = (route, label) =>
    h("a.button", { href: `/api/${game.path}/${route}`, download: true }, icon("download"), label);
  return [
    replay,
    download("export", "Export"),
    friends && scene.rounds && download("rounds", "Export the rounds"),
    h("a.button", { href: `#/new/${game.snapshot.view.rules.game}` }, "New game"),
    button("primary", game.rematch, "Rematch"),
  ];
}
