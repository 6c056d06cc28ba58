// Lets a plainly true call go by, unless the person objects or would rather be asked.

import { checkbox } from "../controls.js";
import { h } from "../dom.js";
import { draft } from "../drafts.js";
import { entry } from "../words.js";
import { hurryButton, isHurrying } from "./hurry.js";

/** @import { DibsGame } from "../types.js" */

const TICK_MILLISECONDS = 100;

/** @param {DibsGame} game */
export function countdown(game, seconds, accept) {
  const settings = draft("dibs");
  const words = entry("desk.countdown");
  const bar = h("progress", { max: seconds, value: seconds, "aria-label": words.label });
  const passing = checkbox(settings.get("passing", true), (on) => {
    settings.set("passing", on);
    bar.value = seconds;
  });
  const row = h("div.countdown", h("label", passing, words.switch), bar, hurryButton(game));
  const clock = setInterval(() => {
    if (!row.isConnected || game.signal.aborted) return clearInterval(clock);
    // It waits for someone who is looking elsewhere, or has reached for Challenge by keyboard.
    const isAway = document.hidden || document.querySelector("dialog[open]");
    const isDeciding = row.parentElement.querySelector(".actions :focus-visible");
    const mayPass = passing.checked || isHurrying(game);
    if (!mayPass || isAway || isDeciding || game.sending || game.isPaused) return;
    bar.value = isHurrying(game) ? 0 : Math.max(0, bar.value - TICK_MILLISECONDS / 1000);
    if (bar.value > 0) return;
    clearInterval(clock);
    accept();
  }, TICK_MILLISECONDS);
  return row;
}
