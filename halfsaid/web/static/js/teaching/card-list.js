// A deck's cards, to search through. They are drawn a few at a time, since there may be thousands.

import { actions, button, textField } from "../controls.js";
import { h, put } from "../dom.js";
import { LOCALE, say } from "../words.js";
import { cardPanel } from "./card.js";

const AT_A_TIME = 24;
const BY_NAME = new Intl.Collator(LOCALE, { numeric: true });

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function wordsOf({ id, description, words, seen, is_left_out }) {
  const state = is_left_out ? say("teaching.card.is_left_out") : "";
  return folded([id, description, state, ...words, ...seen.map(({ label }) => label)].join("\n"));
}

/**
 * `teach(digest, lesson)` is null for a deck that cannot be taught. The element's `update(cards)`
 * takes the whole deck.
 */
export function cardList(signal, teach) {
  const list = h("ul.taught-cards");
  const [count, none] = [h("p.quiet", { role: "status" }), h("p.quiet", say("teaching.no_match"))];
  const panels = new Map();
  let cards = [];
  let most = AT_A_TIME;
  // A card that was found stays while it is taught, even if the word that found it is struck.
  const found = new Set();

  function panelOf(card) {
    if (!panels.has(card.digest)) {
      panels.set(card.digest, cardPanel(card, teach && ((lesson) => teach(card.digest, lesson))));
    }
    panels.get(card.digest).update(card);
    return panels.get(card.digest);
  }

  function draw() {
    const wanted = folded(search.value.trim());
    const matching = cards.filter(
      (card) => !wanted || found.has(card.digest) || wordsOf(card).includes(wanted),
    );
    for (const { digest } of matching) found.add(digest);
    const shown = matching.slice(0, most).map(panelOf);
    // Panels that stay are not moved, which would take the keyboard from them.
    for (const panel of [...list.children]) if (!shown.includes(panel)) panel.remove();
    for (const [at, panel] of shown.entries()) {
      if (list.children[at] !== panel) list.insertBefore(panel, list.children[at] ?? null);
    }
    none.hidden = matching.length > 0;
    more.hidden = matching.length <= most;
  }

  function update(latest) {
    cards = latest.toSorted((one, other) => BY_NAME.compare(one.id, other.id));
    const out = cards.filter((card) => card.is_left_out).length;
    put(
      count,
      say("teaching.dealt", { count: cards.length - out }),
      out > 0 && ` ${say("teaching.left_out", { count: out })}`,
    );
    draw();
  }

  function oninput() {
    found.clear();
    most = AT_A_TIME;
    draw();
  }

  function showMore() {
    most += AT_A_TIME;
    draw();
  }

  const label = say("teaching.search");
  const search = textField(label, { type: "search", placeholder: label, oninput });
  const more = actions(button("", showMore, say("teaching.more")));
  const nearing = new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && showMore(), {
    rootMargin: "600px",
  });
  nearing.observe(more);
  signal.addEventListener("abort", () => nearing.disconnect());
  const top = h("div.heading", count, h("div.field.row.ivory", search));
  return Object.assign(h("section.deck-cards", top, list, none, more), { update });
}
