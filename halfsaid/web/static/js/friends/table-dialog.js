// The seats, the tally and the host's controls, once the game has begun.

import { actions, link } from "../controls.js";
import { h, put } from "../dom.js";
import { dialog } from "../overlays.js";
import { say } from "../words.js";
import { linkCard } from "./link-card.js";
import { seatList } from "./seat-list.js";
import { closeButton, leaveButton, settings } from "./table-settings.js";
import { tally } from "./tally.js";

/** @import { FriendsGame } from "./game.js" */

/** @param {FriendsGame} game */
export function tableDialog(game) {
  const { id, view } = game.snapshot;
  const [seats, evening] = [seatList(game), h("div.so-far")];
  const links = game.isHost ? linkCard(game) : null;
  const end = game.isHost ? closeButton(game) : leaveButton(game);
  const next = link("", `#/next/${view.rules.game}/${id}`, say("friends.next.another"));
  const company = h(
    "div.company",
    seats,
    game.isHost && settings(game),
    evening,
    actions(game.isHost && next, end),
  );
  const box = dialog(
    say("page.button.host"),
    game.isHost ? "host-controls" : "guest-controls",
    links ? h("div.room", company, links) : company,
  );
  box.update = () => {
    links?.update();
    seats.update();
    put(evening, tally(game.snapshot));
    end.hidden = game.isHost && !game.snapshot.friends.links;
  };
  box.update();
  return box;
}
