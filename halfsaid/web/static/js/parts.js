// Pieces that several screens share.

import { h, svg } from "./dom.js";

export function face(characters, seat, { named = false } = {}) {
  const { name, animal } = characters[seat];
  const label = named
    ? { role: "img", "aria-label": name, title: name }
    : { "aria-hidden": "true" };
  const drawing = svg("svg", svg("use", { href: `#${animal}` }));
  return h("span.face", { "--colour": `var(--seat-${seat})`, ...label }, drawing);
}

/** A class for a seat whose guest is away, or is played for by a bot. */
export function presence({ friends }, seat) {
  const { kind, is_connected, has_stand_in } = friends?.seats[seat] ?? {};
  if (has_stand_in || kind === "open") return "stand-in";
  return kind === "guest" && !is_connected ? "away" : "";
}

export function picture(card, { decorative = false } = {}) {
  if (!card) {
    return h("span.picture.back", { role: "img", "aria-label": "A card that has left the deck" });
  }
  const fit = ({ target }) => {
    // Cropping a photograph to a card's shape could hide what the clue is about.
    const shape = target.naturalWidth / target.naturalHeight;
    target.classList.toggle("whole", Math.abs(shape / card.shape - 1) > 0.105);
  };
  return h(
    "img.picture",
    {
      src: card.url,
      alt: decorative ? "" : card.alt,
      draggable: "false",
      "--shape": card.shape,
      onload: fit,
    },
  );
}

export function bar(middle, ...right) {
  const mark = h("img", { src: "/static/art/moon.svg", alt: "" });
  return h(
    "header.bar",
    h("a.brand", { href: "#/", "aria-label": "Halfsaid: home" }, mark, h("span", "Halfsaid")),
    h("p.where", middle),
    h("nav", right),
  );
}

const PAGES = { saves: "Saved games", statistics: "Statistics", memory: "Memory" };

export function siteBar() {
  const link = ([page, title]) =>
    h("a", { href: `#/${page}`, "aria-current": location.hash === `#/${page}` && "page" }, title);
  return bar(null, Object.entries(PAGES).map(link));
}

/** One of several, as radio buttons that look like a row of pills. */
export function pills(legend, options, chosen, onchoose) {
  const pill = ([value, label]) =>
    h(
      "label",
      h(
        "input.unseen",
        { type: "radio", name: legend, checked: value === chosen, onchange: () => onchoose(value) },
      ),
      h("span", label),
    );
  return h("fieldset.pills", h("legend", legend), h("div", options.map(pill)));
}

export function toggle(label, hint, on, onswitch) {
  const onchange = ({ target }) => onswitch(target.checked);
  return h(
    "label.toggle",
    h("input", { type: "checkbox", role: "switch", checked: on, onchange }),
    h("span", h("b", label), h("small", hint)),
  );
}

export function meter(share) {
  return h("span.meter", { "--share": share, "aria-hidden": "true" });
}

export const dots = () => h("span.dots", { "aria-hidden": "true" }, h("i"), h("i"), h("i"));

export function empty(title, text) {
  return h("div.empty", h("span.picture.back"), h("h2", title), h("p", text));
}
