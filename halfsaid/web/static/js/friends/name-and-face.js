// Where a person says what to call them, and picks a face.

import { h, put } from "../dom.js";
import { draft } from "../drafts.js";
import { attempt } from "../overlays.js";
import { face } from "../parts.js";
import { capital } from "../words.js";

/** What was chosen last time, in this browser. */
export const usualSelf = () => draft("self").get("self");

/** `onchoose` is given {name, face}. The faces take the colour of `seat`. */
export function nameAndFace({ faces, seat, chosen, label }, onchoose) {
  let animal = chosen?.face;
  const field = h(
    "input",
    {
      type: "text",
      "aria-label": "Your name",
      placeholder: "Your name",
      autocomplete: "nickname",
      dir: "auto",
      required: true,
      maxlength: 60,
      value: chosen?.name,
      "data-start": matchMedia("(pointer: fine)").matches,
    },
  );
  const choices = h("div");
  const choice = (each) =>
    h(
      "label",
      h(
        "input.unseen",
        { type: "radio", name: "face", "aria-label": capital(each), checked: each === animal, onchange: () => (animal = each) },
      ),
      face({ [seat]: { animal: each } }, seat),
    );
  const send = attempt(async () => {
    const self = { name: field.value, face: animal };
    draft("self").set("self", self);
    await onchoose(self);
  });
  const form = h(
    "form.name-and-face",
    { onsubmit: (event) => (event.preventDefault(), send()) },
    h("div.field", field),
    h("fieldset.face-choice", h("legend", "Your face"), choices),
    h("button.button.primary.large", { type: "submit" }, label),
  );
  form.offer = (free) => {
    // At random, or friends who join together would all want the first.
    if (!free.includes(animal)) animal = free[Math.floor(Math.random() * free.length)];
    put(choices, free.map(choice));
  };
  form.offer(faces);
  return form;
}
