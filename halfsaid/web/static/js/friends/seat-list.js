// Who sits where, by teams if there are any. The host can move, remove and stand in for guests.

import { lobby, post, remove } from "../api.js";
import { button, iconButton } from "../controls.js";
import { changeDetector, h, put } from "../dom.js";
import { isDibs } from "../families.js";
import { ask, attempt, dialog } from "../overlays.js";
import { face } from "../parts.js";
import { nameAndFace, usualSelf } from "./name-and-face.js";

/** @import { FriendsGame } from "./game.js" */
/** @import { SeatStatus } from "../reply.js" */

/** @param {FriendsGame} game */
export function seatList(game) {
  const list = h("div.seat-list");
  // The seat that the host has picked up, to change with another.
  let moving = null;
  const hasChanged = changeDetector();

  function pickUp(seat) {
    if (moving !== null && moving !== seat) game.decide(`seats/${moving}`, { swap_with: seat });
    moving = moving === null ? seat : null;
    list.update();
  }

  /**
   * @param {number} seat
   * @param {SeatStatus} status
   */
  function controls(seat, { kind, has_stand_in }) {
    const { characters, friends } = game.snapshot;
    const called = kind === "open" ? `open seat ${seat + 1}` : characters[seat].name;
    if (kind === "host")
      return iconButton(
        "quill",
        "Change your name or face",
        attempt(() => rename(game)),
      );
    if (moving !== null) {
      const control = button(
        seat === moving ? "small" : "small primary",
        () => pickUp(seat),
        seat === moving ? "Cancel" : "Swap",
      );
      if (seat !== moving) control.ariaLabel = `Swap with ${called}`;
      return control;
    }
    const standIn = () => game.decide(`seats/${seat}`, { has_stand_in: !has_stand_in });
    const dismiss = attempt(async () => {
      const cost =
        "Their seat becomes open, and the table gets a new link. The old link stops working.";
      if (await ask(`Remove ${called}?`, cost, "Remove", "Let them stay"))
        await remove(`${game.path}/seats/${seat}`);
    });
    return [
      !friends.has_begun && iconButton("swap", `Move ${called}`, () => pickUp(seat)),
      friends.has_begun &&
        kind === "guest" &&
        button("small", standIn, has_stand_in ? "Give the seat back" : "Let a bot play"),
      kind === "guest" && iconButton("close", `Remove ${called}`, dismiss),
    ];
  }

  /** @param {number} seat */
  function row(seat) {
    const { characters, friends, view } = game.snapshot;
    const status = friends.seats[seat];
    const isOpen = status.kind === "open";
    return h(
      "li.row.plaque",
      { class: { [status.kind]: true, moving: seat === moving }, "data-seat": seat },
      isOpen ? h("span.face.vacant") : face(characters, seat),
      h(
        "div",
        h(
          "b",
          h("bdi.clipped", isOpen ? "Open seat" : characters[seat].name),
          seat === view.seat && h("span.badge", "You"),
        ),
        h(
          "small",
          { class: status.kind === "guest" && status.is_connected && "here" },
          describe(status, game),
        ),
      ),
      game.isHost && controls(seat, status),
    );
  }

  list.update = () => {
    const { snapshot } = game;
    const { characters, friends, implied, view } = snapshot;
    if (!hasChanged(characters, friends.seats, friends.has_begun, view.seat, moving)) return;
    const focused = list.contains(document.activeElement) && document.activeElement.closest("li");
    const team = (side, at) =>
      h(
        "section",
        h("h3", isDibs(snapshot) ? snapshot.scene.teams[at] : `Team ${at + 1}`),
        h("ul", side.map(row)),
      );
    const inTeams = implied.sides.some((side) => side.length > 1);
    list.classList.toggle("in-teams", inTeams);
    list.classList.toggle("begun", friends.has_begun);
    put(list, inTeams ? implied.sides.map(team) : h("ul", implied.sides.flat().map(row)));
    if (focused) list.querySelector(`[data-seat="${focused.dataset.seat}"] button`)?.focus();
  };
  return list;
}

/**
 * @param {SeatStatus} status
 * @param {FriendsGame} game
 */
function describe({ kind, is_connected, has_stand_in }, game) {
  const hasBegun = game.snapshot.friends.has_begun;
  if (kind === "bot") return "Bot";
  if (kind === "open")
    return hasBegun ? "A bot plays until someone joins" : "A friend, or else a bot";
  if (has_stand_in) return "A bot is playing for them";
  if (kind === "host") return game.isHost && !usualSelf() ? "What shall they call you?" : "Host";
  return is_connected ? "Here" : "Away";
}

/** @param {FriendsGame} game */
async function rename(game) {
  const { characters, friends, view } = game.snapshot;
  const own = characters[Number(view.seat)];
  const worn = characters
    .filter((_, seat) => friends.seats[seat].kind === "guest")
    .map(({ animal }) => animal);
  const faces = (await lobby()).characters
    .map(({ animal }) => animal)
    .filter((each) => !worn.includes(each));
  const chosen = { name: own.name, face: own.animal };
  const form = nameAndFace({ faces, seat: view.seat, chosen, label: "That’s me" }, async (self) => {
    await post(`${game.path}/seats/${view.seat}`, self);
    box.close();
  });
  const box = dialog("Your name and face", "narrow", form);
  form.querySelector("input").select();
}
