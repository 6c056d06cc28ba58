// The line under the bar: who is being waited for, the timer, and whatever is amiss.

import { button, h, icon, put } from "../dom.js";
import { dots, face } from "../parts.js";
import { isOnlooker } from "../words.js";

const TICK_MILLISECONDS = 250;
const HURRY_SECONDS = 10;
const MOST_FACES = 6;

export function strip(game) {
  const words = h("p", { role: "status" });
  const clock = h("span.clock", { role: "timer" });
  const action = h("span");
  const line = h("div.strip", words, clock, action);
  let shown;

  function tick() {
    clock.hidden = game.deadline === null || game.isLost;
    if (clock.hidden) return;
    const left = Math.max(0, Math.ceil((game.deadline - performance.now()) / 1000));
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (clock.textContent !== time) put(clock, icon("clock"), time);
    clock.classList.toggle("hurry", left <= HURRY_SECONDS);
  }
  const ticking = setInterval(tick, TICK_MILLISECONDS);
  game.signal.addEventListener("abort", () => clearInterval(ticking));

  line.update = () => {
    tick();
    const { text, look = "", seats = [], label, act } = news(game);
    if (shown === (shown = JSON.stringify([text, look, seats, label]))) return;
    line.className = `strip ${look}`;
    const faces = seats.slice(0, MOST_FACES).map((seat) => face(game.snapshot.characters, seat));
    put(words, faces.length > 0 && h("span.faces", faces), h("span", text, look === "lost" && dots()));
    put(action, label && button(look === "invite" ? "primary" : "", act, label));
  };
  return line;
}

/** The one thing that most needs saying, with what can be done about it. */
function news(game) {
  const { friends, view, characters, outcome } = game.snapshot;
  const offer = (label, route, body) => game.isHost && { label, act: () => game.decide(route, body) };
  if (friends.door === "closed") {
    const text = game.isHost ? "The table is closed to guests." : "The host has closed the table.";
    return { text, ...offer("Open it again", "open") };
  }
  const isPaused = friends.door === "paused" && !outcome;
  if (game.isLost && game.isHost) {
    return { text: "Halfsaid is not answering. Start it again: your game is saved.", look: "amiss" };
  }
  if (isPaused && game.isHost) {
    return { text: "Your guests cannot reach the table.", look: "invite", ...offer("Open it again", "open") };
  }
  if (game.isLost) {
    const cause = isPaused ? "The host has paused the table" : "Out of touch with the table";
    return { text: isOnlooker(game.snapshot) ? cause : `${cause}. Your seat is kept`, look: "lost" };
  }
  if (friends.trouble) return { text: friends.trouble, look: "amiss" };
  if (friends.rematch) {
    return { text: "A rematch has begun.", look: "invite", label: "Go to it", act: () => game.goToRematch() };
  }
  if (outcome) return { text: "Thank you for playing.", ...(friends.links && offer("Close the table", "close")) };
  if (friends.seats[view.seat]?.has_stand_in) {
    return { text: "A bot is playing for you. Ask the host for your seat back." };
  }
  const waiting = { text: friends.waiting, seats: friends.waiting_for, look: game.prompt ? "yours" : "" };
  if (!game.isHost) return waiting;
  const standIn = (seat, label, has_stand_in) => offer(label, `seats/${seat}`, { has_stand_in });
  const away = friends.waiting_for.find((seat) => seat !== view.seat && !friends.seats[seat].is_connected);
  if (away !== undefined) {
    const text = `${characters[away].name} is away`;
    return { text, seats: [away], ...standIn(away, "Let a bot play", true) };
  }
  const back = friends.seats.findIndex((seat) => seat.has_stand_in && seat.is_connected);
  if (back < 0) return waiting;
  const text = `A bot is playing for ${characters[back].name}`;
  return { text, seats: [back], ...standIn(back, "Give the seat back", false) };
}
