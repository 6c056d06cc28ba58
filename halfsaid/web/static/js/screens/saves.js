// The Saved games screen, which continues, replays, exports and deletes them.

import { get, lobby, remove } from "../api.js";
import { actions, button, iconButton, link } from "../controls.js";
import { h, icon } from "../dom.js";
import { ask, attempt } from "../overlays.js";
import { empty, faces, showPage } from "../parts.js";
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
    const standing = over
      ? game.is_draw
        ? "A draw"
        : game.won === 1
          ? "You won"
          : game.won
            ? "A shared win"
            : "Finished"
      : `${step} ${game.round}`;
    const discard = attempt(async () => (await deleteGame(game.id)) && saves(signal));
    const gone = game.deck_gone;
    const address = `#/game/${game.id}`;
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
      faces(company, [...game.scores.keys()].slice(0, MOST_FACES)),
      h(
        "div",
        h(
          "h2",
          title,
          kind && h("span.badge", { class: game.won && !game.is_draw ? "gold" : "" }, standing),
          game.friends?.is_open && h("span.badge", "Open to guests"),
        ),
        h(
          "p.quiet",
          kind && `${game.players} players · ${count(game.scores[0], point)} · `,
          guests.length > 0 && `with ${list(guests)} · `,
          game.deck && `${game.deck} · `,
          when(game.played),
        ),
        gone && h("p.warning", gone),
      ),
      actions(
        !gone &&
          (over ? link("", `${address}/replay`, "Replay") : link("primary", address, "Continue")),
        gone && button("", discard, icon("bin"), "Delete"),
        over && h("a.button.round", download, icon("download")),
        !gone && iconButton("bin", "Delete", discard),
      ),
    );
  }

  const body = saved.games.length
    ? h("ul.saves", saved.games.map(row))
    : empty("No games yet", "Every move is saved as you play, so you can leave whenever you like.");
  showPage("saves", "Saved games", body);
}
