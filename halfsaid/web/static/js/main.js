// The address after # names the screen, so that a reload or a second tab shows the same one.

import { button, h, loadDrawings, show } from "./dom.js";
import { play } from "./game.js";
import { dismissToast } from "./overlays.js";
import { empty, siteBar } from "./parts.js";
import { home } from "./screens/home.js";
import { memory } from "./screens/memory.js";
import { saves } from "./screens/saves.js";
import { setup } from "./screens/setup.js";
import { statistics } from "./screens/statistics.js";

const SCREENS = new Map(Object.entries({ new: setup, game: play, saves, statistics, memory }));

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [, name, ...rest] = location.hash.split("/");
  for (const box of document.querySelectorAll("dialog")) box.close();
  dismissToast();
  scrollTo(0, 0);
  try {
    await (SCREENS.get(name) ?? home)(signal, ...rest);
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === undefined) throw error;
    const again = h("div.actions", button("primary", route, "Try again"));
    show(
      "",
      siteBar(),
      h("main.page", h("h1.unseen", "Trouble"), empty("That did not work", error.message), again),
    );
  }
}

addEventListener("hashchange", route);
// A file dropped beside its target would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(
    type,
    (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
  );
}
// The second half of a double click, or a held key, would land on the next question's answer.
const ANSWERS = ".card, :is(.dock, .desk) .button:not(.round, .emoji *)";
const ignore = (event) => {
  event.preventDefault();
  event.stopPropagation();
};
addEventListener(
  "click",
  (event) => event.detail > 1 && event.target.closest(ANSWERS) && ignore(event),
  true,
);
addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && ignore(event),
  true,
);
loadDrawings();
route();
