// The time that is left for a move. It warns the person who is to make it.

import { every, h, icon, put } from "../dom.js";
import { alertOwner } from "./signals.js";

/** @import { FriendsGame } from "./game.js" */

const TICK_MILLISECONDS = 250;
const HURRY_SECONDS = 10;

/** @param {FriendsGame} game */
export function clock(game) {
  const dial = h("span.clock.row", { role: "timer" });
  let before = 0;

  dial.tick = () => {
    dial.hidden = game.secondsLeft === null || Boolean(game.lost);
    if (dial.hidden) return;
    const left = Math.max(0, Math.ceil(game.secondsLeft));
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (dial.textContent !== time) put(dial, icon("clock"), time);
    const isShort = left <= HURRY_SECONDS && !game.isPaused;
    dial.classList.toggle("hurry", isShort);
    if (isShort && before > HURRY_SECONDS && game.prompt) alertOwner("hurry");
    before = left;
  };
  every(TICK_MILLISECONDS, game.signal, dial.tick);
  return dial;
}
