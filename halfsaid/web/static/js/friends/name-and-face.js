// Where a person says what to call them, and picks a face.

import { hasKeyboard } from "../clicks-and-keys.js";
import { form, radio, submitButton, textField } from "../controls.js";
import { cookie } from "../cookies.js";
import { h, put } from "../dom.js";
import { attempt } from "../overlays.js";
import { face } from "../parts.js";
import { say } from "../words.js";

const remembered = cookie("self");

/** What was chosen last time, in this browser. */
export const usualSelf = remembered.get;

/** `onchoose` is given {name, face}. The faces take the colour of `seat`. */
export function nameAndFace({ faces, seat, chosen, label }, onchoose) {
  let animal = chosen?.face;
  const field = textField(say("friends.self.name"), {
    placeholder: say("friends.self.name"),
    autocomplete: "nickname",
    dir: "auto",
    required: true,
    maxlength: 60,
    value: chosen?.name,
    "data-start": hasKeyboard(),
  });
  const choices = h("div.wrapping");
  const choice = (each) => {
    const input = radio("face", each === animal, () => (animal = each));
    input.ariaLabel = say(`friends.face.${each}`);
    return h("label", input, face({ [seat]: { animal: each } }, seat));
  };
  const send = attempt(async () => {
    const self = { name: field.value, face: animal };
    await onchoose(self);
    remembered.set(self);
  });
  const whole = form(
    "name-and-face",
    send,
    h("div.field.row.ivory", field),
    h("fieldset.face-choice", h("legend", say("friends.self.face")), choices),
    submitButton(label, { class: "large" }),
  );
  whole.offer = (free) => {
    // At random, or friends who join together would all want the first.
    if (!free.includes(animal)) animal = free[Math.floor(Math.random() * free.length)];
    put(choices, free.map(choice));
  };
  whole.offer(faces);
  return whole;
}
