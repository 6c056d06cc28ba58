// Starts the page, and shows the screen that the address names after its #.
// So a reload or a second tab shows the same one.

import { actAs } from "./api.js";
import { guardInput } from "./clicks-and-keys.js";
import { button } from "./controls.js";
import { loadDrawings } from "./dom.js";
import { gone, isFarewell, join, turnedAway, uninvited } from "./friends/joining.js";
import { awaitHost } from "./friends/screen-code.js";
import { attempt, dismissToast } from "./overlays.js";
import { showRefusal, siteBar } from "./parts.js";
import { home } from "./screens/home.js";
import { memory } from "./screens/memory.js";
import { play, screen, seat } from "./screens/play.js";
import { deleteGame, saves } from "./screens/saves.js";
import { nextGame, setup } from "./screens/setup.js";
import { statistics } from "./screens/statistics.js";
import { deckScreen } from "./teaching/screen.js";
import { LOCALE, say } from "./words.js";

const FOR_GUESTS = { join, seat, screen, gone, tv: awaitHost };
const SCREENS = new Map(
  Object.entries({
    new: setup,
    next: nextGame,
    deck: deckScreen,
    game: play,
    saves,
    statistics,
    memory,
    ...FOR_GUESTS,
  }),
);
const NOT_THE_HOST = 403;
const DECK_GONE = 410;

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [, name, ...rest] = location.hash.split("/");
  for (const box of document.querySelectorAll("dialog")) box.close();
  dismissToast();
  actAs(null);
  scrollTo(0, 0);
  try {
    await (SCREENS.get(name) ?? home)(signal, ...rest);
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === undefined) throw error;
    if (isFarewell(error.reason)) return gone(signal, error.reason);
    if (error.status === NOT_THE_HOST) return uninvited(signal);
    const again = button("primary", route, say("page.button.again"));
    if (Object.hasOwn(FOR_GUESTS, name)) {
      return turnedAway(say("friends.no_way_in"), error.message, again);
    }
    const discard = attempt(async () => {
      if ((await deleteGame(rest[0])) && !signal.aborted) location.hash = "#/saves";
    });
    const way =
      error.status === DECK_GONE ? button("danger", discard, say("failed_screen.delete")) : again;
    showRefusal(
      siteBar(),
      say("failed_screen.heading"),
      say("failed_screen.title"),
      error.message,
      way,
    );
  }
}

addEventListener("hashchange", route);
document.documentElement.lang = LOCALE;
guardInput();
loadDrawings();
route();
