// The page's wording: messages from the server's catalogue, names, lists, numbers and dates.
// A message is filled in as languages/wording.py does it.

// The server makes this module.
import messages from "./messages.js";

/** @import { Reply } from "./reply.js" */

/** As it stands in the catalogue: a message, or a list or table of them. */
export const entry = (key) => key.split(".").reduce((table, name) => table[name], messages);

export const LOCALE = String(messages.locale);
export const LANGUAGE = new Intl.Locale(LOCALE).language;
/** The codes of those that can be read. */
export const LANGUAGES = /** @type {string[]} */ (messages.languages);
const PLURALS = new Intl.PluralRules(LOCALE);

/** @param {"and" | "or"} joint */
export function list(items, joint = "and") {
  const type = joint === "or" ? "disjunction" : "conjunction";
  return new Intl.ListFormat(LOCALE, { type }).format(items.map(String));
}

export const number = (value) => value.toLocaleString(LOCALE, { maximumFractionDigits: 1 });
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const percent = (share) => share.toLocaleString(LOCALE, { style: "percent" });

export function when(seconds) {
  /** @type {Intl.DateTimeFormatOptions} */
  const style = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  return new Date(1000 * seconds).toLocaleString(LOCALE, style);
}

export const languageName = (code, locale = LOCALE) =>
  new Intl.DisplayNames(locale, { type: "language" }).of(code);

/** What a language calls itself. */
export const ownName = (code) => capital(languageName(code, code));

const STYLES = { number, percent, capital, date: when, language: languageName };

function styled(value, style) {
  if (Object.hasOwn(STYLES, style)) return STYLES[style](value);
  if (Array.isArray(value)) {
    const words = value.map((word) => styled(word, style));
    return list(words, style === "or" ? "or" : "and");
  }
  const inCase = messages.case?.[style] ?? {};
  if (Object.hasOwn(inCase, value)) return inCase[value];
  return (inCase.other ?? "{word}").replace("{word}", () => value);
}

function form(key, values) {
  const count = values.count ?? (values.who && [values.who].flat().length);
  const forms = ["you", "with_you"].filter((each) => values[each]);
  if (count !== undefined) forms.push(PLURALS.select(count));
  let found = entry(key);
  while (found.other !== undefined) found = found[forms.find((each) => each in found) ?? "other"];
  return Array.isArray(found) ? found[values.nth % found.length] : found;
}

/** Cut at its asterisks before it is filled in, so that a player's own stay as they are. */
export function pieces(key, values = {}) {
  const fill = (slot, name, style) => (name ? styled(values[name], style) : slot[0]);
  const parts = form(key, values).split("*");
  return parts.map((piece) => piece.replace(/{{|}}|{(\w+)(?::(\w+))?}/g, fill));
}

export const say = (key, values) => pieces(key, values).join("*");

export const quoted = (text) => say("quoted", { text });

/**
 * The reader's seat is in the reply. An onlooker has none.
 * @param {Reply} snapshot
 */
export const isOwn = (snapshot, ...seats) => seats.includes(snapshot.view.seat);
/** @param {Reply} snapshot */
export const who = (snapshot, seat) =>
  isOwn(snapshot, seat) ? say("name.Who", { you: true }) : snapshot.characters[seat].name;
