import { get, lobby, remove } from "../api.js";
import { h, icon, iconButton, show } from "../dom.js";
import { ask, attempt } from "../overlays.js";
import { empty, face, siteBar } from "../parts.js";
import { count, when } from "../words.js";

const MOST_FACES = 4;

export async function saves(signal) {
  const [{ games, characters }, saved] = await Promise.all([lobby(), get("games")]);
  signal.throwIfAborted();

  function row(game) {
    const kind = games[game.game];
    const title = kind?.title ?? "A damaged save";
    const over = game.won !== null;
    const [step, score] = kind?.played_with === "pictures" ? ["Round", "point"] : ["Turn", "lock"];
    const standing = over
      ? (game.won === 1 ? "You won" : game.won ? "A shared win" : "Finished")
      : `${step} ${game.round}`;
    const discard = attempt(async () => {
      if (!(await ask("Delete this game?", "It will leave your statistics too. This cannot be undone.", "Delete"))) {
        return;
      }
      await remove(`games/${game.id}`);
      await saves(signal);
    });
    const download = {
      href: `/api/games/${game.id}/export`,
      download: true,
      "aria-label": "Export",
      title: "Export",
    };
    return h(
      "li.panel.save",
      h("span.faces", game.scores.slice(0, MOST_FACES).map((_, seat) => face(characters, seat))),
      h(
        "div",
        h("h2", title, kind && h("span.badge", { class: game.won ? "gold" : "" }, standing)),
        h(
          "p.quiet",
          kind && `${game.players} players · ${count(game.scores[0], score)} · `,
          when(game.played),
        ),
      ),
      h(
        "div.actions",
        over
          ? [
            h("a.button", { href: `#/game/${game.id}/replay` }, "Replay"),
            h("a.button.round", download, icon("download")),
          ]
          : h("a.button.primary", { href: `#/game/${game.id}` }, "Continue"),
        iconButton("bin", "Delete", discard),
      ),
    );
  }

  const body = saved.games.length
    ? h("ul.saves", saved.games.map(row))
    : empty("No games yet", "Every move is saved as you play, so you can leave whenever you like.");
  show("Saved games", siteBar(), h("main.page", h("h1", "Saved games"), body));
}
