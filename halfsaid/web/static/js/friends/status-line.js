// The line under the bar: who is being waited for, the timer, and whatever is amiss.

import { button } from "../controls.js";
import { changeDetector, h, put } from "../dom.js";
import { dots, faces } from "../parts.js";
import { say } from "../words.js";
import { clock } from "./clock.js";

/** @import { FriendsGame } from "./game.js" */
/** @typedef {{text: string, look?: string, seats?: number[], label?: string, act?: () => void}} News */

const MOST_FACES = 6;

/** @param {FriendsGame} game */
export function strip(game) {
  const words = h("p", { role: "status" });
  const dial = clock(game);
  const action = h("span");
  const line = h("div.strip.centred", words, dial, action);
  const hasChanged = changeDetector();

  line.update = () => {
    dial.tick();
    const { characters } = game.snapshot;
    const { text, look = "", seats = [], label, act } = ofTable(game) ?? ofSeats(game);
    if (!hasChanged(text, look, seats, label, characters)) return;
    line.className = `strip centred ${look}`;
    const people = seats.length > 0 && faces(characters, seats.slice(0, MOST_FACES));
    put(words, people, h("span", text, look === "lost" && dots()));
    put(action, label && button(["invite", "paused"].includes(look) && "primary", act, label));
  };
  return line;
}

/** @param {FriendsGame} game */
const offer = (game, label, route, body) => ({ label, act: () => game.decide(route, body) });

/**
 * What keeps the whole table from playing, with what the host can do about it.
 * @param {FriendsGame} game
 * @returns {News | null}
 */
function ofTable(game) {
  const { friends, outcome } = game.snapshot;
  const reader = game.isHost ? "host" : "guest";
  const hostMay = (label, route, body) => game.isHost && offer(game, label, route, body);
  const reopen = hostMay(say("friends.table.open"), "open");
  if (friends.door === "closed" && !friends.rematch) {
    return { text: say(`friends.closed.${reader}`), ...reopen };
  }
  if (friends.door === "paused" && !outcome && !(game.lost && game.isHost)) {
    return { text: say(`friends.asleep.${reader}`), look: "invite", ...reopen };
  }
  if (game.lost)
    return { text: say(`friends.lost.${reader}`), look: game.isHost ? "amiss" : "lost" };
  if (friends.trouble) return { text: friends.trouble, look: "amiss" };
  if (friends.rematch) {
    const act = () => game.goToNextGame();
    return { text: say("friends.next.begun"), look: "invite", label: say("friends.next.go"), act };
  }
  if (outcome) {
    const close = friends.links && hostMay(say("friends.table.close"), "close");
    return { text: say(`friends.over.${reader}`), ...close };
  }
  if (game.isPaused) {
    const resume = hostMay(say("friends.pause.end"), "settings", { is_paused: false });
    return { text: say(`friends.pause.${reader}`), look: "paused", ...resume };
  }
  return null;
}

/**
 * Whose move it is, unless a seat needs seeing to.
 * @param {FriendsGame} game
 * @returns {News}
 */
function ofSeats(game) {
  const { friends, view, characters } = game.snapshot;
  const standIn = (seat, label, has_stand_in) =>
    offer(game, label, `seats/${seat}`, { has_stand_in });
  if (friends.seats[view.seat]?.has_stand_in) {
    const takeBack = standIn(view.seat, say("friends.seat.take_back"), false);
    return { text: say("friends.stand_in"), look: "invite", ...takeBack };
  }
  const about = (seat, text) => ({ text, seats: [seat] });
  const named = (seat) => ({ who: characters[seat].name, Who: characters[seat].name, you: false });
  const letBotPlay = (seat) => game.isHost && standIn(seat, say("friends.seat.stand_in"), true);
  const others = friends.waiting_for.filter((seat) => seat !== view.seat);
  const free = others.find((seat) => friends.seats[seat].kind === "open");
  if (free !== undefined && (game.isHost || !game.prompt)) {
    return { ...about(free, say("friends.free_seat")), ...letBotPlay(free) };
  }
  const away = others.find((seat) => !friends.seats[seat].is_connected);
  if (away !== undefined && game.isHost) {
    return { ...about(away, say("friends.away", named(away))), ...letBotPlay(away) };
  }
  return { text: friends.waiting, seats: friends.waiting_for, look: game.prompt ? "yours" : "" };
}
