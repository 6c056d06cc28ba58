// The shared screen: the table for a room to watch. It never scrolls.

import { changeDetector, h, put, show } from "../dom.js";
import { isDibs } from "../families.js";
import { languageSwitch } from "../language-switch.js";
import { moon } from "../parts.js";
import { say } from "../words.js";
import { dibs } from "./dibs.js";
import { dixit } from "./dixit.js";
import { lobby } from "./lobby.js";

/** @import { FriendsGame } from "../friends/game.js" */

/**
 * Each view has an `element`, and an `update` that returns the heading for what it shows.
 * @param {FriendsGame} game
 */
export function sharedScreen(game) {
  const where = h("p.tv-where");
  const body = h("div.tv-body");
  const curtain = h("div.tv-curtain.centred", h("h2", say("tv.paused")));
  const header = h(
    "header.row",
    moon(),
    h("b", game.kind.title),
    where,
    game.strip,
    languageSwitch(),
  );
  const hasChanged = changeDetector();
  let view;

  function update() {
    const { friends } = game.snapshot;
    if (hasChanged(friends.has_begun)) {
      view = (!friends.has_begun ? lobby : isDibs(game.snapshot) ? dibs : dixit)(game, update);
      show(game.kind.title, h("main.tv", header, put(body, view.element), curtain));
    }
    put(where, view.update());
    curtain.hidden = !game.isPaused;
  }
  return { update };
}
