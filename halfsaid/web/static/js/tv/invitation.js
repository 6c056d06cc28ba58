// The QR code on the shared screen, for as long as a seat is open.

import { request } from "../api.js";
import { changeDetector, h, put } from "../dom.js";
import { say } from "../words.js";

/** @import { FriendsGame } from "../friends/game.js" */

/** @param {FriendsGame} game */
export function invitation(game) {
  const code = h("div.qr", { role: "img", "aria-label": say("friends.link.qr") });
  const words = h("div", h("h1", say("tv.join.title")), h("p", say("tv.join.advice")));
  const card = h("section.tv-invitation", code, words);
  let hasChanged = changeDetector();

  // It is drawn in the page, since an <img> cannot send the screen's token.
  async function fetchCode() {
    put(code);
    const response = await request(`${game.path}/qr?of=invite`, { signal: game.signal });
    const drawing = new DOMParser().parseFromString(await response.text(), "image/svg+xml");
    put(code, drawing.documentElement);
  }

  card.update = () => {
    const link = game.snapshot.friends.invitation;
    card.hidden = !link;
    if (hasChanged(link) && link) fetchCode().catch(() => (hasChanged = changeDetector()));
  };
  return card;
}
