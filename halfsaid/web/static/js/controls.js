// Buttons, fields and choices.

import { h, icon } from "./dom.js";
import { entry } from "./words.js";

export function button(look, onclick, ...content) {
  return h("button.button", { type: "button", class: look, onclick }, content);
}

export function iconButton(name, label, onclick) {
  const attributes = { type: "button", "aria-label": label, title: label, onclick };
  return h("button.button.round", attributes, icon(name));
}

export const link = (look, href, label) => h("a.button", { class: look, href }, label);
export const actions = (...controls) => h("div.actions", controls);
export const captioned = (label, hint) => h("span.captioned", h("b", label), h("small", hint));

export function form(look, submit, ...parts) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { class: look, onsubmit }, parts);
}

export const submitButton = (label, more) =>
  h("button.button.primary", { type: "submit", ...more }, label);
export const textField = (label, more) =>
  h("input", { type: "text", "aria-label": label, autocomplete: "off", ...more });
export const checkbox = (checked, flip, role) =>
  h("input", { type: "checkbox", role, checked, onchange: ({ target }) => flip(target.checked) });
/** Its label is what is seen. */
export const radio = (name, checked, onchange, more) =>
  h("input.unseen", { type: "radio", name, checked, onchange, ...more });

/** `key` is that of the buttons' labels, and `step` is given -1 or 1. */
export function stepper(key, place, step) {
  const arrow = (name, by) => iconButton(name, entry(key)[name], () => step(by));
  return h("div.stepper", arrow("back", -1), place, arrow("next", 1));
}

/** A button for each [value, text, look]. Its `press(value)` shows which is chosen. */
export function segments(label, options, onchoose) {
  const buttons = options.map(([value, text, look]) => button(look, () => onchoose(value), text));
  const group = h("div.segments", { role: "group", "aria-label": label }, buttons);
  group.press = (value) => {
    for (const [at, each] of buttons.entries()) each.ariaPressed = options[at][0] === value;
  };
  return group;
}

/** One of several, as radio buttons that look like a row of pills. */
export function pills(legend, options, chosen, onchoose) {
  const pill = ([value, label]) =>
    h(
      "label",
      radio(legend, value === chosen, () => onchoose(value)),
      h("span.centred", label),
    );
  return h("fieldset.pills", h("legend", legend), h("div", options.map(pill)));
}

export function toggle(label, hint, on, onswitch) {
  return h("label.toggle", checkbox(on, onswitch, "switch"), captioned(label, hint));
}
