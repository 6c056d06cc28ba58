// The switch that has a deck's cards seen with the larger picture model.

import { post } from "../api.js";
import { toggle } from "../controls.js";
import { attempt } from "../overlays.js";
import { say } from "../words.js";

/** Null unless the deck is offered it. It keeps `deck.large_model` as the server has it. */
export function largeModelSwitch(deck, onsaved = () => {}) {
  if (!deck.large_model) return null;
  const offer = deck.large_model;
  const save = attempt(async () => {
    try {
      while (input.checked !== offer.is_on) {
        const on = input.checked;
        await post(`decks/${deck.key}/large-model`, { on });
        offer.is_on = on;
      }
    } finally {
      input.checked = offer.is_on;
    }
    onsaved();
  });
  const help = say(`teaching.large.help.${offer.is_at_hand ? "at_hand" : "download"}`, offer);
  const control = toggle(say("teaching.large.label"), help, offer.is_on, save);
  const input = control.querySelector("input");
  return control;
}
