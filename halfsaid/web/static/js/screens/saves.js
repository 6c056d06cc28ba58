// The Saved games screen, which continues, replays, exports and deletes them.

import { get, lobby, remove } from "../api.js";
import { actions, button, iconButton, link } from "../controls.js";
import { h, icon } from "../dom.js";
import { ask, attempt } from "../overlays.js";
import { empty, faces, showPage } from "../parts.js";
import { say, when } from "../words.js";

const MOST_FACES = 4;

/** Resolves to whether the person went through with it. */
export async function deleteGame(id) {
  const [title, cost] = [say("saves.delete.title"), say("saves.delete.text")];
  if (!(await ask(title, cost, say("saves.button.delete")))) return false;
  await remove(`games/${id}`);
  return true;
}

const score = ({ scores }, { family }) => say(`family.${family}.score`, { count: scores[0] });

function standing({ won, is_draw, round }, { family }) {
  if (won === null) return say(`family.${family}.at_step`, { number: round });
  const byShare = { 0: "lost", 1: "won" }[won] ?? "shared";
  return say(`saves.result.${is_draw ? "draw" : byShare}`);
}

export async function saves(signal) {
  const [{ games, characters }, saved] = await Promise.all([lobby(), get("games")]);
  signal.throwIfAborted();

  function row(game) {
    const kind = games[game.game];
    const title = kind?.title ?? say("saves.damaged");
    const over = game.won !== null;
    const discard = attempt(async () => (await deleteGame(game.id)) && saves(signal));
    const gone = game.deck_gone;
    const address = `#/game/${game.id}`;
    const company = game.friends?.characters ?? characters;
    const guests = game.friends?.guests.map((seat) => company[seat].name) ?? [];
    const download = {
      href: `/api/games/${game.id}/export`,
      download: true,
      "aria-label": say("saves.button.export"),
      title: say("saves.button.export"),
    };
    return h(
      "li.panel.save",
      faces(company, [...game.scores.keys()].slice(0, MOST_FACES)),
      h(
        "div",
        h(
          "h2",
          title,
          kind &&
            h(
              "span.badge",
              { class: game.won && !game.is_draw ? "gold" : "" },
              standing(game, kind),
            ),
          game.friends?.is_open && h("span.badge", say("saves.open")),
        ),
        h(
          "p.quiet",
          kind && `${say("home.players", { count: game.players })} · ${score(game, kind)} · `,
          guests.length > 0 && `${say("saves.with", { who: guests })} · `,
          game.deck && `${game.deck} · `,
          when(game.played),
        ),
        gone && h("p.warning", gone),
      ),
      actions(
        !gone &&
          (over
            ? link("", `${address}/replay`, say("saves.button.replay"))
            : link("primary", address, say("saves.button.continue"))),
        gone && button("", discard, icon("bin"), say("saves.button.delete")),
        over && h("a.button.round", download, icon("download")),
        !gone && iconButton("bin", say("saves.button.delete"), discard),
      ),
    );
  }

  const body = saved.games.length
    ? h("ul.saves", saved.games.map(row))
    : empty(say("saves.none.title"), say("saves.none.text"));
  showPage("saves", say("menu.saves"), body);
}
