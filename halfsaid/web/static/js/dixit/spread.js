// Cards laid out side by side, to look at or to pick from.

import { arrowKeys, button, h, icon, iconButton, put } from "../dom.js";
import { shortcut } from "../input.js";
import { dialog } from "../overlays.js";
import { picture } from "../parts.js";

/**
 * `onShow` holds the cards that were already in sight, which do not make their `entrance` again.
 * With `onpick`, cards that are not `barred` can be picked. A click on a picked one is `onpick`
 * with `mayDrop`, and Enter on it is `onplay`. `pickWords` says what picking would do.
 */
export function spread(snapshot, cards, options) {
  const { label, entrance, onShow, numbered, barred = [], onpick, onplay, dress } = options;
  const { pickWords = () => "Pick this card" } = options;
  const canPick = (card) => Boolean(onpick) && !barred.includes(card);

  // The keyboard follows the card in question, since Enter and Z act on the one that it is on.
  const focus = (at) => row.querySelectorAll(".card")[at].focus({ preventScroll: true });

  function slot(card, at) {
    const enlarge = () => {
      focus(at);
      const pick = (chosen) => (focus(cards.indexOf(chosen)), onpick(chosen));
      zoom(snapshot, cards, at, { canPick, onpick: onpick && pick, pickWords: pickWords(), numbered });
    };
    const onkeydown = (event) => {
      if (event.key !== "Enter" || event.target.ariaPressed !== "true") return;
      event.preventDefault();
      onplay();
    };
    const { look, above, below } = dress?.(card, at) ?? {};
    const control = h(
      "button.card",
      {
        type: "button",
        "data-card": card,
        "aria-pressed": canPick(card) && "false",
        onclick: canPick(card) ? () => onpick(card, { mayDrop: true }) : enlarge,
        onkeydown,
      },
      numbered && h("span.number", at + 1),
      picture(snapshot.pictures[card]),
      h("span.marks", barred.includes(card) && h("span.mark.own", "Your card")),
    );
    const lens = h(
      "button.lens",
      { type: "button", tabindex: -1, "aria-label": `Enlarge card ${at + 1}`, onclick: enlarge },
      icon("zoom"),
    );
    return h(
      "li.slot",
      {
        class: `${onShow.has(card) ? "" : entrance} ${look ?? ""} ${barred.includes(card) ? "barred" : ""}`,
        "--at": at,
      },
      above,
      h("div.mat", h("span.picture.back"), control, lens),
      below,
    );
  }

  const row = arrowKeys(layOut(snapshot, label, cards.map(slot)), ".card");
  /** Show what is picked: a list of [card, words, look]. */
  row.mark = (marks) => {
    for (const control of row.querySelectorAll(".card[aria-pressed]")) {
      const own = marks.filter(([card]) => card === control.dataset.card);
      control.ariaPressed = own.length > 0;
      put(
        control.querySelector(".marks"),
        own.map(([, words, look]) => h("span.mark", { class: look }, words)),
      );
    }
  };
  return row;
}

export function faceDown(snapshot, own, total) {
  const slot = (_, at) =>
    h(
      "li.slot.dealt",
      { "--at": at },
      h("div.mat", at < own.length ? picture(snapshot.pictures[own[at]]) : h("span.picture.back")),
    );
  return layOut(snapshot, "The cards so far", Array.from({ length: total }, slot));
}

function layOut(snapshot, label, slots) {
  const n = slots.length;
  const frame = Object.values(snapshot.pictures)[0]?.shape;
  const wide = frame > 1.2;
  const rows = n > (wide && innerHeight > 760 ? 4 : 8) ? 2 : 1;
  const shape = {
    "--columns": Math.ceil(n / rows),
    "--rows": rows,
    "--narrow-columns": n > 4 && !wide ? 3 : 2,
    "--shape": frame,
  };
  return h("ul.spread", { "aria-label": label, class: rows > 1 && "two-rows", ...shape }, slots);
}

export function zoom(snapshot, cards, start, options) {
  const { canPick, onpick, pickWords, numbered, title = "A closer look" } = options;
  let at = start;
  const frame = h("div.frame", { "aria-live": "polite" });
  const place = h("span");
  const pick = button("primary", () => (box.close(), onpick(cards[at])), pickWords);

  function turn(by) {
    at = (at + by + cards.length) % cards.length;
    put(frame, picture(snapshot.pictures[cards[at]]));
    put(place, `${numbered ? "Card " : ""}${at + 1} of ${cards.length}`);
    pick.disabled = !canPick?.(cards[at]);
  }

  turn(0);
  const stepper = h(
    "div.stepper",
    iconButton("back", "Previous card", () => turn(-1)),
    place,
    iconButton("next", "Next card", () => turn(1)),
  );
  const box = dialog(
    title,
    "zoom",
    frame,
    h("div.actions", cards.length > 1 && stepper, onpick && pick),
  );
  box.addEventListener("keydown", (event) => {
    if (event.key === "ArrowLeft") turn(-1);
    if (event.key === "ArrowRight") turn(1);
    if (shortcut(event) === "z") box.close();
    event.stopPropagation();
  });
}

export function cardKeys(signal) {
  function onkeydown(event) {
    const typing = event.target.matches("input[type=text]");
    const blocked = document.querySelector("dialog[open], main[aria-busy=true]");
    if (typing || blocked || event.ctrlKey || event.metaKey || event.altKey) return;
    const cards = [...document.querySelectorAll(".spread .card")];
    const numbered = cards["1234567890".indexOf(shortcut(event))];
    if (numbered) {
      event.preventDefault();
      numbered.focus();
      if (numbered.ariaPressed) numbered.click();
    } else if (shortcut(event) === "z") {
      const card = cards.find((each) => each === event.target) ??
        cards.find((each) => each.ariaPressed === "true") ?? cards[0];
      card?.parentElement.querySelector(".lens").click();
    } else if (event.key.startsWith("Arrow") && event.target.matches("h1")) {
      event.preventDefault();
      cards[0]?.focus();
    }
  }
  addEventListener("keydown", onkeydown, { signal });
}
