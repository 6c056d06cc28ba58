// The table before the game begins.

import { post } from "../api.js";
import { actions, button } from "../controls.js";
import { h, icon, put, show } from "../dom.js";
import { bar, dots } from "../parts.js";
import { howToPlay } from "../rulebook.js";
import { count } from "../words.js";
import { closeButton, linkCard, settings } from "./host.js";
import { usualSelf } from "./name-and-face.js";
import { seatList } from "./seat-list.js";

/** @import { FriendsGame } from "./game.js" */

/** @param {FriendsGame} game */
export function waitingRoom(game) {
  const { help, friends, view } = game.snapshot;
  const seats = seatList(game);
  const lead = h("p.lead", { role: "status" });
  const start = button("primary large", () => game.decide("start"));
  const close = closeButton(game);
  const links = game.isHost && linkCard(game);
  const title = {
    host: "Invite your friends",
    guest: "You have a seat",
    screen: "The table is being set",
  };
  show(
    game.kind.title,
    bar(h("b", game.kind.title)),
    game.strip,
    h(
      "main.page.waiting-room",
      h("div", h("h1", title[game.visitor.role]), lead),
      h(
        "div.room",
        { class: game.isHost ? "links-first" : "portraits" },
        h("section.panel.company", seats, game.isHost && [settings(game), actions(close, start)]),
        links || h("aside.panel.paper", h("h2", help.title), howToPlay(help)),
      ),
    ),
  );
  if (game.isHost && usualSelf() && !friends.seats.some(({ kind }) => kind === "guest")) {
    post(`${game.path}/seats/${view.seat}`, usualSelf()).catch(() => {});
  }

  function update() {
    const { friends } = game.snapshot;
    const open = friends.seats.filter(({ kind }) => kind === "open").length;
    const bots = friends.seats.filter(({ kind }) => kind === "bot").length;
    seats.update();
    if (!game.isHost) {
      return put(
        lead,
        friends.waits_for_host ? "Waiting for the host to start" : `Waiting for ${open} more`,
        dots(),
      );
    }
    links.update();
    close.hidden = !friends.links;
    put(
      lead,
      open
        ? "Start whenever you like: bots take the seats that are still open."
        : "Everyone is here.",
    );
    put(start, icon("play"), open ? `Start with ${count(open + bots, "bot")}` : "Start the game");
  }
  return { update };
}
