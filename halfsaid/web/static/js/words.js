// The page's wording: messages from the server's catalogue, names, lists, numbers and dates.
// A message is filled in as presenter/catalogue.py does it.

// The server makes this module.
import messages from "./messages.js";

/** @import { Reply } from "./reply.js" */

/** As it stands in the catalogue: a message, or a list or table of them. */
export const entry = (key) => key.split(".").reduce((table, name) => table[name], messages);

/** Cut at its asterisks before it is filled in, so that a player's own stay as they are. */
export function pieces(key, values = {}) {
  const found = entry(key);
  const special = (values.you && found.you) || (values.count === 1 && found.one);
  const text = special || (found.other ?? found);
  const fill = (slot, name) => (name ? values[name] : slot[0]);
  return text.split("*").map((piece) => piece.replace(/{{|}}|{(\w+)}/g, fill));
}

export const say = (key, values) => pieces(key, values).join("*");

export function list(items) {
  const few = items.slice(0, -1).join(", ");
  return few ? say("list.and", { few, last: items.at(-1) }) : items.join("");
}

// The menus outside a game are in English.
export const MENU_LOCALE = "en-GB";
export const count = (n, one, many = `${one}s`) => `${n} ${n === 1 ? one : many}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const quoted = (text) => say("quoted", { text });

const NO_SEAT = -1;

/**
 * The reader's seat is in the reply. An onlooker has none.
 * @param {Reply} snapshot
 */
export const isOwn = (snapshot, ...seats) => seats.includes(snapshot.view.seat);
/** @param {Reply} snapshot */
export const isOnlooker = (snapshot) => snapshot.view.seat === NO_SEAT;
/** @param {Reply} snapshot */
export const who = (snapshot, seat) =>
  isOwn(snapshot, seat) ? say("name.Who", { you: true }) : snapshot.characters[seat].name;

export function when(seconds) {
  /** @type {Intl.DateTimeFormatOptions} */
  const style = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  return new Date(1000 * seconds).toLocaleString(MENU_LOCALE, style);
}
