// The table before a game begins.

import { actions, button } from "../controls.js";
import { h, icon, put, show } from "../dom.js";
import { bar, dots } from "../parts.js";
import { howToPlay } from "../rulebook.js";
import { say } from "../words.js";
import { linkCard } from "./link-card.js";
import { seatList } from "./seat-list.js";
import { muteButton } from "./signals.js";
import { closeButton, leaveButton, settings } from "./table-settings.js";
import { tally } from "./tally.js";

/** @import { FriendsGame } from "./game.js" */

/** @param {FriendsGame} game */
export function waitingRoom(game) {
  const { help, friends } = game.snapshot;
  const seats = seatList(game);
  const lead = h("p.lead", { role: "status" });
  const evening = h("div.so-far");
  const start = button("primary large", () => game.decide("start"));
  const close = closeButton(game);
  const links = game.isHost && linkCard(game);
  const title = friends.games_played
    ? say("friends.room.next", { title: game.kind.title })
    : say(game.isHost ? "friends.room.host" : "friends.room.guest");
  const controls = game.isHost
    ? [settings(game), actions(close, start)]
    : [evening, actions(leaveButton(game))];
  show(
    game.kind.title,
    bar(h("b", game.kind.title), muteButton()),
    game.strip,
    h(
      "main.page.waiting-room",
      h("div", h("h1", title), lead),
      h(
        "div.room",
        { class: game.isHost && !friends.games_played && "links-first" },
        h("section.panel.company", seats, controls),
        links || h("aside.panel.paper", h("h2", help.title), howToPlay(help)),
      ),
      game.isHost && evening,
    ),
  );

  function update() {
    const { friends } = game.snapshot;
    const count = (kind) => friends.seats.filter((seat) => seat.kind === kind).length;
    const open = count("open");
    seats.update();
    put(evening, tally(game.snapshot));
    if (!game.isHost) {
      const awaited = friends.waits_for_host ? "friends.room.for_host" : "friends.room.for_more";
      return put(lead, say(awaited, { count: open }), dots());
    }
    links.update();
    close.hidden = !friends.links;
    put(lead, say(open ? "friends.room.open" : "friends.room.full"));
    const label = open ? "friends.room.start_with" : "friends.room.start";
    put(start, icon("play"), say(label, { count: open + count("bot") }));
  }
  return { update };
}
