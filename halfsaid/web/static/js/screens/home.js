// The first screen: play at once, continue the last game, or choose another.

import { get, lobby, post } from "../api.js";
import { actions, button, link } from "../controls.js";
import { h, icon, show } from "../dom.js";
import { startGame } from "../game.js";
import { modelsPanel } from "../models.js";
import { attempt } from "../overlays.js";
import { siteBar, thumbnail } from "../parts.js";
import { list } from "../words.js";

const FAN = 5;

export async function home(signal) {
  const [choices, saved] = await Promise.all([
    lobby(),
    get("games").catch((error) => ({ games: [], error })),
  ]);
  signal.throwIfAborted();
  const { games, usual, covers } = choices;
  const title = games[usual.rules.game].title;
  const open = saved.games.find(
    (game) => game.won === null && game.game in games && !game.deck_gone,
  );
  const status = h("div.readiness", modelsPanel(signal, { isBeforeGame: true, more: goodToKnow }));
  const fanned = (card, at) => h("span", { "--at": at - (FAN - 1) / 2 }, thumbnail(card));
  const tile = (game, at) =>
    h("a.tile.row", { href: `#/new/${game}` }, gameTile(choices, game, at));
  const start = attempt(() => startGame(signal, "games"));
  show(
    "",
    siteBar(),
    h(
      "main.home.column",
      h(
        "section.hero",
        h(
          "div.pitch",
          h("h1", "Half", h("em", "said")),
          h(
            "p.tagline",
            "Say just enough. A game of pictures and hints, at a table of sharp-eyed bots.",
          ),
          actions(
            button("primary large", start, icon("play"), `Play ${title}`),
            open
              ? link("large", `#/game/${open.id}`, `Continue ${games[open.game].title}`)
              : link("large", "#/new", "Set up a game"),
          ),
          h(
            "p.quiet",
            `${usual.rules.players} players · ${usual.bots} bots`,
            open && [" · ", h("a", { href: "#/new" }, "Set up a game")],
          ),
          saved.games.filter((game) => game.friends?.is_open).map((game) => openTable(game, games)),
          saved.error && h("p.warning", saved.error.message),
          status,
        ),
        h("div.fan", covers.slice(0, FAN).map(fanned)),
      ),
      h("nav.tiles", { "aria-label": "Games" }, Object.keys(games).map(tile)),
    ),
  );
}

/** For as long as anything listens on the network, the home screen says so. */
function openTable({ id, game }, games) {
  const close = attempt(async () => {
    await post(`games/${id}/close`);
    line.remove();
  });
  const line = h(
    "p.open-table",
    icon("people"),
    h(
      "span",
      h("a", { href: `#/game/${id}` }, `Your table of ${games[game].title}`),
      " is open to guests.",
    ),
    button("small", close, "Close it"),
  );
  return line;
}

export function gameTile({ games, covers }, game, at) {
  const { title, players, pitch } = games[game];
  return [
    thumbnail(covers[(FAN + at) % covers.length]),
    h(
      "span",
      h("b", title),
      h("small", `${players[0]}–${players.at(-1)} players`),
      h("span.about", pitch),
    ),
  ];
}

function goodToKnow({ sources, notices, models }) {
  const seen = list(sources).replace(/[\w-]+\//g, "");
  return [
    seen && models.state === "ready" && h("p", `The bots see with ${seen}.`),
    notices.map((text) => h("p", text)),
  ];
}
