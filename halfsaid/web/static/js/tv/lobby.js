// The shared screen before a game: the invitation, who is here, and the evening so far.

import { h, put } from "../dom.js";
import { seatList } from "../friends/seat-list.js";
import { tally } from "../friends/tally.js";
import { invitation } from "./invitation.js";

/** @import { FriendsGame } from "../friends/game.js" */

/** @param {FriendsGame} game */
export function lobby(game) {
  const [invite, seats, evening] = [invitation(game), seatList(game), h("div.tv-panels")];

  function update() {
    invite.update();
    seats.update();
    put(evening, invite.hidden && tally(game.snapshot));
    return null;
  }
  return { element: h("div.tv-lobby", invite, evening, seats), update };
}
