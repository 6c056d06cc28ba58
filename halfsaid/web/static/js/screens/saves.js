import { get, lobby, remove } from "../api.js";
import { button, h, icon, iconButton, show } from "../dom.js";
import { ask, attempt } from "../overlays.js";
import { empty, face, siteBar } from "../parts.js";
import { count, list, when } from "../words.js";

const MOST_FACES = 4;

/** Resolves to whether the person went through with it. */
export async function deleteGame(id) {
  const cost = "It will leave your statistics too. This cannot be undone.";
  if (!(await ask("Delete this game?", cost, "Delete"))) return false;
  await remove(`games/${id}`);
  return true;
}

export async function saves(signal) {
  const [{ games, characters }, saved] = await Promise.all([lobby(), get("games")]);
  signal.throwIfAborted();

  function row(game) {
    const kind = games[game.game];
    const title = kind?.title ?? "A damaged save";
    const over = game.won !== null;
    const { step, point } = kind?.terms ?? {};
    const drawn = game.won > 0 && game.won < 1 && new Set(game.scores).size === 1;
    const standing = over
      ? (drawn ? "A draw" : game.won === 1 ? "You won" : game.won ? "A shared win" : "Finished")
      : `${step} ${game.round}`;
    const discard = attempt(async () => (await deleteGame(game.id)) && saves(signal));
    const gone = game.deck_gone;
    const company = game.friends?.characters ?? characters;
    const guests = game.friends?.guests.map((seat) => company[seat].name) ?? [];
    const download = {
      href: `/api/games/${game.id}/export`,
      download: true,
      "aria-label": "Export",
      title: "Export",
    };
    return h(
      "li.panel.save",
      h("span.faces", game.scores.slice(0, MOST_FACES).map((_, seat) => face(company, seat))),
      h(
        "div",
        h("h2", title, kind && h("span.badge", { class: game.won && !drawn ? "gold" : "" }, standing), game.friends?.is_open && h("span.badge", "Open to guests")),
        h(
          "p.quiet",
          kind && `${game.players} players · ${count(game.scores[0], point)} · `,
          guests.length > 0 && `with ${list(guests)} · `,
          game.deck && `${game.deck} · `,
          when(game.played),
        ),
        gone && h("p.warning", gone),
      ),
      h(
        "div.actions",
        !gone &&
          (over
            ? h("a.button", { href: `#/game/${game.id}/replay` }, "Replay")
            : h("a.button.primary", { href: `#/game/${game.id}` }, "Continue")),
        gone && button("", discard, icon("bin"), "Delete"),
        over && h("a.button.round", download, icon("download")),
        !gone && iconButton("bin", "Delete", discard),
      ),
    );
  }

  const body = saved.games.length
    ? h("ul.saves", saved.games.map(row))
    : empty("No games yet", "Every move is saved as you play, so you can leave whenever you like.");
  show("Saved games", siteBar(), h("main.page", h("h1", "Saved games"), body));
}
