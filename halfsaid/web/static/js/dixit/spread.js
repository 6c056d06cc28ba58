// Cards laid out side by side, to look at or to pick from.

import { shortcut } from "../clicks-and-keys.js";
import { actions, button, stepper } from "../controls.js";
import { arrowKeys, h, icon, put } from "../dom.js";
import { dialog } from "../overlays.js";
import { picture } from "../parts.js";
import { say } from "../words.js";

/** @import { DixitReply } from "../types.js" */

// A digit this soon after another makes one number with it.
const NUMBER_MILLISECONDS = 1200;

const mark = (name, look) => h("span.mark", { class: look }, say(`cards.mark.${name}`));

/**
 * `onShow` holds the cards that were already in sight, which do not make their `entrance` again.
 * With `onpick`, cards that are not `barred` can be picked. A click on a picked one is `onpick`
 * with `mayDrop`, and Enter on it is `onplay`. `pickWords` says what picking would do.
 * `onundo` takes the last pick back, when its key proves to be the start of a longer number.
 * @param {DixitReply} snapshot
 */
export function spread(snapshot, cards, options) {
  const { label, entrance, onShow, numbered, barred = [], onpick, onplay, dress } = options;
  const { pickWords = () => say("pick.card"), onundo } = options;
  const canPick = (card) => Boolean(onpick) && !barred.includes(card);

  // The keyboard follows the card in question, since Enter and Z act on the one that it is on.
  const focus = (at) => row.querySelectorAll(".card")[at].focus({ preventScroll: true });

  function slot(card, at) {
    const enlarge = () => {
      focus(at);
      const pick = (chosen) => {
        focus(cards.indexOf(chosen));
        onpick(chosen);
      };
      zoom(snapshot, cards, at, {
        canPick,
        onpick: onpick && pick,
        pickWords: pickWords(),
        numbered,
      });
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
        onundo,
      },
      numbered && h("span.number.disc.ivory", at + 1),
      picture(snapshot.pictures[card]),
      h("span.marks", barred.includes(card) && mark("own", "own")),
    );
    const purpose = say("zoom.open", { number: at + 1 });
    const lens = h(
      "button.lens.disc",
      { type: "button", tabindex: -1, "aria-label": purpose, onclick: enlarge },
      icon("zoom"),
    );
    const state = { [entrance]: !onShow.has(card), [look]: look, barred: barred.includes(card) };
    return h(
      "li.slot",
      { class: state, "--at": at },
      above,
      h("div.mat", h("span.picture.back"), control, lens),
      below,
    );
  }

  const row = arrowKeys(layOut(snapshot, label, cards.map(slot)), ".card");
  /** Show what is picked: a list of [card, name of the mark, look]. */
  row.mark = (marks) => {
    for (const control of row.querySelectorAll(".card[aria-pressed]")) {
      const own = marks.filter(([card]) => card === control.dataset.card);
      control.ariaPressed = own.length > 0;
      put(
        control.querySelector(".marks"),
        own.map(([, name, look]) => mark(name, look)),
      );
    }
  };
  row.focusPicked = () =>
    (row.querySelector(".card[aria-pressed=true]") ?? row.querySelector(".card")).focus();
  return row;
}

/** @param {DixitReply} snapshot */
export function tableCards(snapshot, cards, options) {
  const usual = { entrance: "turned", onShow: new Set(), numbered: true };
  return spread(snapshot, cards, { label: say("cards.label.table"), ...usual, ...options });
}

/** @param {DixitReply} snapshot */
export function faceDown(snapshot, own, total) {
  const slot = (_, at) =>
    h(
      "li.slot.dealt",
      { "--at": at },
      h("div.mat", at < own.length ? picture(snapshot.pictures[own[at]]) : h("span.picture.back")),
    );
  return layOut(snapshot, say("cards.label.so_far"), Array.from({ length: total }, slot));
}

/** @param {DixitReply} snapshot */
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
  const about = { "aria-label": label, class: rows > 1 && "two-rows" };
  return h("ul.spread.wrapping", { ...about, ...shape }, slots);
}

/** @param {DixitReply} snapshot */
export function zoom(snapshot, cards, start, options) {
  const { canPick, onpick, pickWords, numbered, title = say("zoom.title") } = options;
  let at = start;
  const frame = h("div.frame", { "aria-live": "polite" });
  const place = h("span");
  const pickShown = () => {
    box.close();
    onpick(cards[at]);
  };
  const pick = button("primary", pickShown, pickWords);

  function turn(by) {
    at = (at + by + cards.length) % cards.length;
    put(frame, picture(snapshot.pictures[cards[at]]));
    const key = numbered ? "zoom.place.numbered" : "zoom.place.plain";
    put(place, say(key, { number: at + 1, count: cards.length }));
    pick.disabled = !canPick?.(cards[at]);
  }

  turn(0);
  const steps = cards.length > 1 && stepper("zoom.step", place, turn);
  const box = dialog(title, "zoom", frame, actions(steps, onpick && pick));
  box.addEventListener("keydown", (event) => {
    if (event.key === "ArrowLeft") turn(-1);
    if (event.key === "ArrowRight") turn(1);
    if (shortcut(event) === "z") box.close();
    event.stopPropagation();
  });
}

export function cardKeys(signal) {
  // The last key, if it was a digit: {digit, card, time}.
  let last = null;

  function pickByNumber(cards, digit, time, before) {
    const follows =
      before && cards.includes(before.card) && time - before.time < NUMBER_MILLISECONDS;
    const joined = follows && before.digit !== "0" && cards[Number(before.digit + digit) - 1];
    const card = joined || cards["1234567890".indexOf(digit)];
    if (!card) return;
    if (!joined) last = { digit, card, time };
    else if (before.card.ariaPressed) before.card.dispatchEvent(new Event("undo"));
    card.focus();
    if (card.ariaPressed) card.click();
  }

  function onkeydown(event) {
    // Some layouts need Shift for a digit.
    if (event.key === "Shift" || (event.repeat && last)) return;
    const before = last;
    last = null;
    const typing = event.target.matches("input[type=text]");
    const blocked = document.querySelector("dialog[open], main[aria-busy=true]");
    if (typing || blocked || event.ctrlKey || event.metaKey || event.altKey) return;
    const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".spread .card")]);
    if (/^\d$/.test(shortcut(event))) {
      event.preventDefault();
      pickByNumber(cards, shortcut(event), event.timeStamp, before);
    } else if (shortcut(event) === "z") {
      const card =
        cards.find((each) => each === event.target) ??
        cards.find((each) => each.ariaPressed === "true") ??
        cards[0];
      /** @type {HTMLElement} */
      const lens = card?.parentElement.querySelector(".lens");
      lens?.click();
    } else if (event.key.startsWith("Arrow") && event.target.matches("h1")) {
      event.preventDefault();
      cards[0]?.focus();
    }
  }
  addEventListener("keydown", onkeydown, { signal });
  addEventListener("pointerdown", () => (last = null), { signal });
}
