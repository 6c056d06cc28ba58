// What only the host has: the table's links and its settings.

import { actions, button, pills, segments, toggle } from "../controls.js";
import { changeDetector, h, icon, put } from "../dom.js";
import { isDibs } from "../families.js";
import { ask, dialog, toast } from "../overlays.js";
import { MENU_LOCALE } from "../words.js";
import { seatList } from "./seat-list.js";

/** @import { FriendsGame } from "./game.js" */

const TIMERS = [30, 60, 120, 300];
const LINKS = {
  invite: {
    page: "join",
    label: "For friends",
    advice: "On the same Wi-Fi, scan the code or open the link.",
  },
  screen: {
    page: "screen",
    label: "For a shared screen",
    advice: "It shows the table on a TV or a tablet, with no one’s hand.",
  },
};
const NO_NETWORK = "No home network was found, so this link works on this computer only.";
const COPIED_MILLISECONDS = 2000;

/** @param {FriendsGame} game */
export function linkCard(game) {
  const card = h("section.panel.paper.poster.link-card");
  let of = "invite";
  let origin = 0;
  const hasChanged = changeDetector();
  // Makes the browser fetch the code again, once the link has changed.
  let edition = Date.now();
  const labels = Object.entries(LINKS).map(([name, { label }]) => [name, label]);
  const kinds = segments("Which link", labels, (name) => {
    of = name;
    card.update();
    kinds.querySelector("[aria-pressed=true]").focus();
  });

  card.update = () => {
    const { links, seats } = game.snapshot.friends;
    const isFull = !seats.some(({ kind }) => kind === "open");
    if (!hasChanged(links, of, origin, isFull)) return;
    if (!links) {
      const open = button("primary", () => game.decide("open"), "Open the table");
      return put(
        card,
        h("h2", "The table is closed"),
        h("p", "No one else can reach it until you open it."),
        open,
      );
    }
    origin %= links.origins.length;
    const secret = of === "invite" ? links.invite : links.screen;
    const link = `${links.origins[origin]}/#/${LINKS[of].page}/${game.snapshot.id}/${secret}`;
    kinds.press(of);
    const copy = button(
      "",
      async () => {
        await navigator.clipboard.writeText(link).catch(() => toast("Select the link to copy it."));
        put(copy, icon("tick"), "Copied");
        setTimeout(() => put(copy, icon("copy"), "Copy the link"), COPIED_MILLISECONDS);
      },
      icon("copy"),
      "Copy the link",
    );
    const another = () => {
      origin += 1;
      card.update();
    };
    edition += 1;
    let { advice } = LINKS[of];
    if (isFull && of === "invite")
      advice = "Every seat is taken. This takes a guest back to theirs.";
    if (link.startsWith("http://127.0.0.1:")) advice = NO_NETWORK;
    put(
      card,
      kinds,
      h("img.qr", {
        src: `/api/${game.path}/qr?of=${of}&origin=${origin}&edition=${edition}`,
        alt: "The link as a QR code",
      }),
      h("p", advice),
      h("a.link", { href: link, target: "_blank", rel: "noreferrer" }, link),
      actions(copy, links.origins.length > 1 && button("", another, "Try another address")),
      h("small.quiet", "Invite people only on a network that you trust."),
    );
  };
  return card;
}

/** @param {FriendsGame} game */
export function settings(game) {
  const { friends } = game.snapshot;
  const set = (name) => (value) => game.decide("settings", { [name]: value });
  const timers = [...new Set([...TIMERS, friends.timer ?? TIMERS[0]])].map((seconds) => [
    seconds,
    seconds % 60 ? `${seconds} s` : `${seconds / 60} min`,
  ]);
  return h(
    "div.table-settings",
    pills(
      "Time for a move, then a bot plays",
      [[null, "No limit"], ...timers],
      friends.timer,
      set("timer"),
    ),
    h(
      "div.switches",
      toggle(
        "Guests may ask the coach",
        "It sees only their own seat.",
        friends.allows_coach,
        set("allows_coach"),
      ),
      isDibs(game.snapshot) &&
        toggle(
          "Quick bots",
          "They leave no pause for reading.",
          friends.quick_bots,
          set("quick_bots"),
        ),
      !friends.has_begun &&
        toggle(
          "Start when it is full",
          "Otherwise it waits for you.",
          !friends.waits_for_host,
          (on) => set("waits_for_host")(!on),
        ),
    ),
  );
}

/** @param {FriendsGame} game */
export function closeButton(game) {
  const close = async () => {
    const cost =
      "Your guests can no longer reach it. The game is saved, and you can open it again.";
    if (await ask("Close the table?", cost, "Close the table", "Keep it open"))
      game.decide("close");
  };
  return button("", close, "Close the table");
}

/**
 * A dialog, for use once the game has begun.
 * @param {FriendsGame} game
 */
export function hostControls(game) {
  const [links, seats, close] = [linkCard(game), seatList(game), closeButton(game)];
  const room = h("div.room", h("div.company", seats, settings(game), actions(close)), links);
  const box = dialog("Your table", "host-controls", room);
  box.lang = MENU_LOCALE;
  box.update = () => {
    links.update();
    seats.update();
    close.hidden = !game.snapshot.friends.links;
  };
  box.update();
  return box;
}
