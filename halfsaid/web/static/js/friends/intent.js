// Tells the server what the person has picked or typed, for the timer to play if it runs out.

import { BRIEF, post } from "../api.js";
import { every } from "../dom.js";

/** @import { FriendsGame } from "./game.js" */

const SEND_MILLISECONDS = 300;

/**
 * Returns the function that takes each new pick.
 * @param {FriendsGame} game
 */
export function intent(game) {
  let held = { asked: null, move: null };
  // What the server has been sent, as text.
  let told = null;
  let isSending = false;
  const current = () => (held.asked === game.snapshot.asked ? held.move : null);
  const asText = () => current() && JSON.stringify(held);

  async function send() {
    const sent = asText();
    isSending = true;
    try {
      await post(`${game.path}/draft`, { state: game.snapshot.state, move: current() }, BRIEF);
      told = sent;
    } catch (error) {
      if (error.status === undefined) throw error;
      // It is sent again if it went astray, but not if it was refused.
      if (error.status) told = sent;
    } finally {
      isSending = false;
    }
  }

  every(SEND_MILLISECONDS, game.signal, () => {
    const { asked, friends } = game.snapshot;
    // A server that has been restarted has forgotten it.
    if (game.lost) told = null;
    if (!friends.timer || !game.prompt || isSending || game.lost || held.asked !== asked) return;
    if (asText() !== told) send();
  });

  // Someone who ran out of time is taken to be away until they are heard from.
  const beHere = () => {
    const { friends, view } = game.snapshot;
    const isMissed = friends.is_deserted || friends.seats[view.seat]?.is_idle;
    if (isMissed && !isSending) send();
  };
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, beHere, { signal: game.signal });
  }

  return (move) => (held = { asked: game.snapshot.asked, move });
}
