// One card on its deck's screen, beside what the bots see in it and what they have been taught.

import { button, form, textField } from "../controls.js";
import { changeDetector, h, icon, put } from "../dom.js";
import { dialog } from "../overlays.js";
import { picture, thumbnail } from "../parts.js";
import { say } from "../words.js";

/**
 * `teach(lesson)` resolves to whether it was saved, and is null for a deck that cannot be taught.
 * The element's `update(card)` redraws it, and keeps what is being typed.
 */
export function cardPanel(first, teach) {
  const [description, things] = [h("p.quiet"), h("ul.things")];
  const hasChanged = changeDetector();
  let card = first;

  function chip(look, text, sign, label, lesson) {
    if (!teach) return h("li.chip", h("bdi", text));
    const onclick = () => teach(lesson);
    const attributes = { type: "button", class: look, "aria-label": label, title: label, onclick };
    return h("li", h("button.chip", attributes, h("bdi", text), icon(sign)));
  }

  const own = (word) =>
    chip("own", word, "close", say("teaching.card.forget", { word }), { words: { [word]: false } });
  const seen = ({ name, label }) =>
    chip("", label, "close", say("teaching.card.strike", { thing: label }), {
      struck: { [name]: true },
    });
  const struck = ({ name, label }) =>
    chip("struck", label, "back", say("teaching.card.unstrike", { thing: label }), {
      struck: { [name]: false },
    });

  async function addWords() {
    const typed = input.value;
    const words = typed.split(/[,;]/).filter((word) => word.trim());
    if (!words.length) return;
    // It is emptied at once, so that the next word can be typed while this one is saved.
    input.value = "";
    const isSaved = await teach({ words: Object.fromEntries(words.map((word) => [word, true])) });
    if (!isSaved) input.value ||= typed;
  }

  function update(latest) {
    card = latest;
    if (!hasChanged(card)) return;
    const { is_left_out } = card;
    const focused = [...things.querySelectorAll("button")].indexOf(document.activeElement);
    const chips = [...card.words.map(own), ...card.seen.map(seen), ...card.struck.map(struck)];
    put(things, chips.length ? chips : h("li.quiet", say("teaching.card.unseen")));
    put(description, is_left_out ? say("teaching.card.is_left_out") : card.description);
    put(leave, say(is_left_out ? "teaching.card.put_back" : "teaching.card.leave_out"));
    panel.classList.toggle("left-out", is_left_out);
    things.hidden = adding.hidden = is_left_out;
    // The button that had the keyboard has gone, so the one in its place takes it.
    const buttons = things.querySelectorAll("button");
    if (focused >= 0) (buttons[Math.min(focused, buttons.length - 1)] ?? input).focus();
  }

  const input = textField(say("teaching.card.word_for", { card: card.id }), {
    placeholder: say("teaching.card.word"),
    maxlength: 200,
    enterkeyhint: "done",
  });
  const adding = form(
    "field row ivory",
    addWords,
    input,
    h("button.button", { type: "submit" }, say("teaching.card.add")),
  );
  const leave = button("", () => teach({ is_left_out: !card.is_left_out }));
  // A built-in card's id is English, so its first theme names it.
  const name = teach ? card.id : card.seen[0].label;
  const enlarge = () => dialog(name, "enlarged", picture(card.picture));
  const panel = h(
    "li.panel.taught",
    h("button", { type: "button", "aria-label": name, onclick: enlarge }, thumbnail(card.picture)),
    h("div", teach && h("h2", name), description, things),
    teach && h("div.row.teach", adding, leave),
  );
  update(card);
  return Object.assign(panel, { update });
}
