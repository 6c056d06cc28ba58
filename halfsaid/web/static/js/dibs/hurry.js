// Lets someone who plays alone hurry the bots along, until their own next turn.

import { button } from "../controls.js";
import { draft, placeOf } from "../drafts.js";
import { attempt } from "../overlays.js";
import { say } from "../words.js";

/** @import { DibsGame } from "../types.js" */

/** @param {DibsGame} game */
const kept = (game) => draft(`${placeOf(game.snapshot)} hurry`);

/** @param {DibsGame} game */
const mayHurry = ({ snapshot: { friends, view } }) => !friends && view.representative !== 0;

/** @param {DibsGame} game */
export const isHurrying = (game) => mayHurry(game) && kept(game).get("on", false);

/** @param {DibsGame} game */
export const stopHurrying = (game) => kept(game).set("on", false);

/** @param {DibsGame} game */
export function keepHurrying(game) {
  if (isHurrying(game) && game.snapshot.bots_due) attempt(() => game.hurry())();
}

/** @param {DibsGame} game */
export function hurryButton(game) {
  if (!mayHurry(game) || isHurrying(game)) return null;
  const hurry = () => {
    kept(game).set("on", true);
    control.disabled = true;
    keepHurrying(game);
  };
  const control = button("hurry-bots", hurry, say("desk.hurry"));
  return control;
}
