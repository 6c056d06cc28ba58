// Lets a plainly true call go by, unless the person objects or would rather be asked.

import { h } from "../dom.js";
import { draft } from "../drafts.js";

const TICK_MILLISECONDS = 100;

export function countdown(game, seconds, accept) {
  const settings = draft("dibs");
  const bar = h("progress", { max: seconds, value: seconds, "aria-label": "Time to object" });
  const passing = h(
    "input",
    {
      type: "checkbox",
      checked: settings.get("passing", true),
      onchange: () => {
        settings.set("passing", passing.checked);
        bar.value = seconds;
      },
    },
  );
  const row = h("div.countdown", h("label", passing, "Let plain calls pass"), bar);
  const clock = setInterval(() => {
    if (!row.isConnected || game.signal.aborted) return clearInterval(clock);
    // It waits for someone who is looking elsewhere, or has reached for Challenge by keyboard.
    const isAway = document.hidden || document.querySelector("dialog[open]");
    const isDeciding = row.parentElement.querySelector(".actions :focus-visible");
    if (!passing.checked || isAway || isDeciding || game.sending) return;
    bar.value = Math.max(0, bar.value - TICK_MILLISECONDS / 1000);
    if (bar.value > 0) return;
    clearInterval(clock);
    accept();
  }, TICK_MILLISECONDS);
  return row;
}
