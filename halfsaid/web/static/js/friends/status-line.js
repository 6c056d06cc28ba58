// The line under the bar: who is being waited for, the timer, and whatever is amiss.

import { button } from "../controls.js";
import { changeDetector, every, h, icon, put } from "../dom.js";
import { dots, faces } from "../parts.js";
import { entry, isOnlooker, say } from "../words.js";

/** @import { FriendsGame } from "./game.js" */

const TICK_MILLISECONDS = 250;
const HURRY_SECONDS = 10;
const MOST_FACES = 6;

/** @param {FriendsGame} game */
export function strip(game) {
  const words = h("p", { role: "status" });
  const clock = h("span.clock.row", { role: "timer" });
  const action = h("span");
  const line = h("div.strip.centred", words, clock, action);
  const hasChanged = changeDetector();

  function tick() {
    clock.hidden = game.deadline === null || game.isLost;
    if (clock.hidden) return;
    const left = Math.max(0, Math.ceil((game.deadline - performance.now()) / 1000));
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (clock.textContent !== time) put(clock, icon("clock"), time);
    clock.classList.toggle("hurry", left <= HURRY_SECONDS);
  }
  every(TICK_MILLISECONDS, game.signal, tick);

  line.update = () => {
    tick();
    const { text, look = "", seats = [], label, act } = news(game);
    if (!hasChanged(text, look, seats, label)) return;
    line.className = `strip centred ${look}`;
    const people = seats.length > 0 && faces(game.snapshot.characters, seats.slice(0, MOST_FACES));
    put(words, people, h("span", text, look === "lost" && dots()));
    put(action, label && button(look === "invite" ? "primary" : "", act, label));
  };
  return line;
}

/**
 * The one thing that most needs saying, with what can be done about it.
 * @param {FriendsGame} game
 * @returns {{text: string, look?: string, seats?: number[], label?: string, act?: () => void}}
 */
function news(game) {
  const { friends, view, characters, outcome } = game.snapshot;
  const words = entry("friends");
  const offer = (label, route, body) =>
    game.isHost && { label, act: () => game.decide(route, body) };
  const reopen = offer(words.table.open, "open");
  if (friends.door === "closed") {
    return { text: words.closed[game.isHost ? "host" : "guest"], ...reopen };
  }
  const isPaused = friends.door === "paused" && !outcome;
  if (game.isLost && game.isHost) return { text: words.lost.host, look: "amiss" };
  if (isPaused && game.isHost) return { text: words.paused.host, look: "invite", ...reopen };
  if (game.isLost) {
    const cause = words[isPaused ? "paused" : "lost"].guest;
    const text = isOnlooker(game.snapshot) ? cause : say("friends.seat_kept", { cause });
    return { text, look: "lost" };
  }
  if (friends.trouble) return { text: friends.trouble, look: "amiss" };
  if (friends.rematch) {
    const act = () => game.goToRematch();
    return { text: words.rematch, look: "invite", label: words.table.rematch, act };
  }
  if (outcome) return { text: words.over, ...(friends.links && offer(words.table.close, "close")) };
  const you = friends.seats.some(({ has_stand_in }, seat) => has_stand_in && seat === view.seat);
  if (you) return { text: say("friends.stand_in", { you }) };
  const waiting = {
    text: friends.waiting,
    seats: friends.waiting_for,
    look: game.prompt ? "yours" : "",
  };
  if (!game.isHost) return waiting;
  /** @param {number} seat */
  const about = (seat, key, label, has_stand_in) => {
    const text = say(key, { who: characters[seat].name });
    return { text, seats: [seat], ...offer(label, `seats/${seat}`, { has_stand_in }) };
  };
  const away = friends.waiting_for.find(
    (seat) => seat !== view.seat && !friends.seats[seat].is_connected,
  );
  if (away !== undefined) return about(away, "friends.away", words.seat.stand_in, true);
  const back = friends.seats.findIndex((seat) => seat.has_stand_in && seat.is_connected);
  return back < 0 ? waiting : about(back, "friends.stand_in", words.seat.give_back, false);
}
