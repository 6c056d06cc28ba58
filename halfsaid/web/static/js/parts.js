// Pieces that several screens share.

import { actions } from "./controls.js";
import { h, show, svg } from "./dom.js";
import { languageSwitch } from "./language-switch.js";
import { say, who } from "./words.js";

/** @import { Character, Reply, ShownCard } from "./reply.js" */

/** The attributes of a drawing that means something. */
export const depicting = (name) => ({ role: "img", "aria-label": name, title: name });

/**
 * @param {Record<number, Pick<Character, "animal">>} characters
 * @param {object} [label]
 */
export function face(characters, seat, label = { "aria-hidden": "true" }) {
  const drawing = svg("svg", svg("use", { href: `#${characters[seat].animal}` }));
  return h("span.face", { "--colour": `var(--seat-${seat})`, ...label }, drawing);
}

/** @param {Reply} snapshot */
export const namedFace = (snapshot, seat) =>
  face(snapshot.characters, seat, depicting(who(snapshot, seat)));
/** @param {Character[]} characters */
export const faces = (characters, seats) =>
  h(
    "span.faces",
    seats.map((seat) => face(characters, seat)),
  );

/**
 * The classes of a seat whose guest is away, or is played for by a bot.
 * @param {Reply} snapshot
 * @param {number} seat
 */
export function presence({ friends }, seat) {
  const { kind, is_connected, has_stand_in } = friends?.seats[seat] ?? {};
  if (has_stand_in) return { "stand-in": true };
  return { away: kind === "open" || (kind === "guest" && !is_connected) };
}

/** @param {ShownCard} card */
export function picture(card, { decorative = false } = {}) {
  if (!card) return h("span.picture.back", { role: "img", "aria-label": say("cards.gone") });
  const fit = ({ target }) => {
    // Cropping a photograph to a card's shape could hide what the clue is about.
    const shape = target.naturalWidth / target.naturalHeight;
    target.classList.toggle("whole", Math.abs(shape / card.shape - 1) > 0.105);
  };
  return h("img.picture", {
    src: card.url,
    alt: decorative ? "" : card.alt,
    draggable: "false",
    "--shape": card.shape,
    onload: fit,
  });
}

export const thumbnail = (card) => picture(card, { decorative: true });
export const moon = () => h("img", { src: "/static/art/moon.svg", alt: "" });

export function bar(middle, ...right) {
  return h(
    "header.bar",
    h("a.brand.row", { href: "#/", "aria-label": say("page.home") }, moon(), h("span", "Halfsaid")),
    h("p.where", middle),
    h("nav.row", right, languageSwitch()),
  );
}

const PAGES = {
  saves: say("menu.saves"),
  statistics: say("menu.statistics"),
  memory: say("menu.memory"),
};

export function siteBar() {
  const link = ([page, title]) =>
    h("a", { href: `#/${page}`, "aria-current": location.hash === `#/${page}` && "page" }, title);
  return bar(null, Object.entries(PAGES).map(link));
}

/** One of those in the site's bar. */
export function showPage(page, heading, ...content) {
  show(PAGES[page], siteBar(), h("main.page", h("h1", heading), content));
}

/** In place of a screen that cannot be had. */
export function showRefusal(top, heading, title, text, control) {
  show("", top, h("main.page", h("h1.unseen", heading), empty(title, text), actions(control)));
}

export const table = (head, rows) => h("table", h("thead", h("tr", head)), h("tbody", rows));

export function meter(share) {
  return h("span.meter", { "--share": share, "aria-hidden": "true" });
}

export const dots = () => h("span.dots", { "aria-hidden": "true" }, h("i"), h("i"), h("i"));

export function empty(title, text) {
  return h("div.empty.poster", h("span.picture.back"), h("h2", title), h("p", text));
}
