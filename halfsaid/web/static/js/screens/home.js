// The first screen: play at once, continue the last game, or choose another.

import { get, lobby, post } from "../api.js";
import { actions, button, link } from "../controls.js";
import { h, icon, show } from "../dom.js";
import { startGame } from "../game.js";
import { modelsPanel } from "../models.js";
import { attempt } from "../overlays.js";
import { siteBar, thumbnail } from "../parts.js";
import { entry, LANGUAGE, list, pieces, say } from "../words.js";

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
          h("p.tagline", say("home.tagline")),
          actions(
            button("primary large", start, icon("play"), say("home.play", { title })),
            open
              ? link("large", `#/game/${open.id}`, say("home.continue", games[open.game]))
              : link("large", "#/new", say("home.set_up")),
          ),
          h(
            "p.quiet",
            summary(usual),
            open && [" · ", h("a", { href: "#/new" }, say("home.set_up"))],
          ),
          saved.games.filter((game) => game.friends?.is_open).map((game) => openTable(game, games)),
          saved.error && h("p.warning", saved.error.message),
          status,
        ),
        h("div.fan", covers.slice(0, FAN).map(fanned)),
      ),
      h("nav.tiles", { "aria-label": say("home.games") }, Object.keys(games).map(tile)),
    ),
  );
}

/** Of the game that one click starts. */
function summary({ rules, bots, language }) {
  const strength = Object.hasOwn(entry("home.bots"), bots) ? bots : "named";
  const parts = [
    say("home.players", { count: rules.players }),
    say(`home.bots.${strength}`, { names: bots }),
    language !== LANGUAGE && say("home.in_language", { code: language }),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** For as long as anything listens on the network, the home screen says so. */
function openTable({ id, game }, games) {
  const close = attempt(async () => {
    await post(`games/${id}/close`);
    line.remove();
  });
  const linked = (piece, at) => (at % 2 ? h("a", { href: `#/game/${id}` }, piece) : piece);
  const line = h(
    "p.open-table",
    icon("people"),
    h("span", pieces("home.open_table", games[game]).map(linked)),
    button("small", close, say("home.close_table")),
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
      h("small", say("home.player_range", { least: players[0], count: players.at(-1) })),
      h("span.about", pitch),
    ),
  ];
}

function goodToKnow({ sources, notices, models }) {
  const seen = list(sources).replace(/[\w-]+\//g, "");
  return [
    seen && models.state === "ready" && h("p", say("home.sources", { sources: seen })),
    notices.map((text) => h("p", text)),
  ];
}
