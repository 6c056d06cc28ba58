// Who sits where, by teams if there are any. Each person sees to their own seat, the host to all.

import { BRIEF, post, remove } from "../api.js";
import { button, iconButton } from "../controls.js";
import { changeDetector, h, put } from "../dom.js";
import { isDibs } from "../families.js";
import { ask, attempt, dialog } from "../overlays.js";
import { face } from "../parts.js";
import { entry, say } from "../words.js";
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

  function swapButton(seat, who) {
    if (seat === moving) return button("small", () => pickUp(seat), say("friends.seat.cancel"));
    const control = button("small primary", () => pickUp(seat), say("friends.seat.swap"));
    control.ariaLabel = say("friends.seat.swap_with", { who });
    return control;
  }

  /**
   * @param {number} seat
   * @param {SeatStatus} status
   */
  function controls(seat, { kind, has_stand_in }) {
    const { characters, friends, view, outcome } = game.snapshot;
    const isOwn = seat === view.seat;
    if (!game.isHost && !isOwn) return null;
    const who =
      kind === "open" ? say("friends.seat.numbered", { number: seat + 1 }) : characters[seat].name;
    if (moving !== null) return !isOwn && swapButton(seat, who);
    const change = (label, body) =>
      button("small", () => game.decide(`seats/${seat}`, body), label);
    const back = say(isOwn ? "friends.seat.take_back" : "friends.seat.give_back");
    const standIn = has_stand_in ? back : say("friends.seat.stand_in");
    const mayHaveStandIn = friends.has_begun && !outcome && kind !== "bot" && kind !== "host";
    const isArranging = game.isHost && !friends.has_begun && !isOwn;
    return [
      mayHaveStandIn && change(standIn, { has_stand_in: !has_stand_in }),
      isArranging && kind === "bot" && change(say("friends.seat.free"), { is_open: true }),
      isArranging && iconButton("swap", say("friends.seat.move", { who }), () => pickUp(seat)),
      isOwn && iconButton("quill", say("friends.self.change"), () => rename(game)),
      game.isHost && kind === "guest" && removeButton(game, seat),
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
          h("bdi.clipped", isOpen ? say("friends.seat.open") : characters[seat].name),
          seat === view.seat && h("span.badge", say("name.Who", { you: true })),
        ),
        h(
          "small",
          { class: status.kind === "guest" && status.is_connected && "here" },
          describe(status, game),
        ),
      ),
      controls(seat, status),
    );
  }

  list.update = () => {
    const { snapshot } = game;
    const { characters, friends, implied, view } = snapshot;
    // A redraw loses a press that is under way, so it is only for what shows.
    const shown = friends.seats.map((status) => [status.kind, describe(status, game)]);
    if (!hasChanged(characters, shown, friends.has_begun, view.seat, moving)) return;
    const focused = list.contains(document.activeElement) && document.activeElement.closest("li");
    const team = (side, at) =>
      h(
        "section",
        h(
          "h3",
          isDibs(snapshot) ? snapshot.scene.teams[at] : say("friends.team", { number: at + 1 }),
        ),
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
  if (kind === "bot") return say("friends.status.bot");
  if (kind === "open") {
    if (!game.snapshot.friends.has_begun) return say("friends.status.open");
    return say(has_stand_in ? "friends.status.kept_warm" : "friends.status.awaited");
  }
  if (has_stand_in) return say("friends.status.stood_in");
  if (kind === "guest") return say(is_connected ? "friends.status.here" : "friends.status.away");
  return say(game.isHost && !usualSelf() ? "friends.status.nameless" : "friends.status.host");
}

/** @param {FriendsGame} game */
function removeButton(game, seat) {
  const who = game.snapshot.characters[seat].name;
  const dismiss = attempt(async () => {
    const question = say("friends.removing.question", { who });
    const { cost, yes, no } = entry("friends.removing");
    if (!(await ask(question, cost, yes, no))) return;
    await remove(`${game.path}/seats/${seat}`, BRIEF);
  });
  return iconButton("close", say("friends.removing.label", { who }), dismiss);
}

/** @param {FriendsGame} game */
function rename(game) {
  const { characters, friends, view } = game.snapshot;
  const { name, animal } = characters[Number(view.seat)];
  const choices = {
    faces: [...new Set([animal, ...friends.free_faces])],
    seat: view.seat,
    chosen: { name, face: animal },
    label: say("friends.self.keep"),
  };
  const form = nameAndFace(choices, async (self) => {
    // The host may have moved this person meanwhile.
    await post(`${game.path}/seats/${game.snapshot.view.seat}`, self, BRIEF);
    box.close();
  });
  const box = dialog(say("friends.self.title"), "narrow", form);
  form.querySelector("input").select();
}
