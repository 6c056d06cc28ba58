// What the host decides for the table, and how anyone ends their part in it.

import { BRIEF, remove } from "../api.js";
import { button, pills, toggle } from "../controls.js";
import { h } from "../dom.js";
import { isDibs } from "../families.js";
import { ask, attempt } from "../overlays.js";
import { entry, say } from "../words.js";

/** @import { FriendsGame } from "./game.js" */

const TIMERS = [30, 60, 120, 300];

const duration = (seconds) =>
  seconds % 60
    ? say("friends.timer.seconds", { count: seconds })
    : say("friends.timer.minutes", { count: seconds / 60 });

/** @param {FriendsGame} game */
export function settings(game) {
  const { friends } = game.snapshot;
  const set = (name) => (value) => game.decide("settings", { [name]: value });
  const timers = [...new Set([...TIMERS, friends.timer ?? TIMERS[0]])];
  const choice = (name, on = friends[name], onswitch = set(name)) => {
    const { label, hint } = entry(`friends.setting.${name}`);
    return toggle(label, hint, on, onswitch);
  };
  const startWhenFull = (on) => set("waits_for_host")(!on);
  return h(
    "div.table-settings",
    pills(
      say("friends.timer.label"),
      [[null, say("friends.timer.none")], ...timers.map((each) => [each, duration(each)])],
      friends.timer,
      set("timer"),
    ),
    h(
      "div.switches",
      choice("allows_coach"),
      choice("allows_latecomers"),
      isDibs(game.snapshot) && choice("quick_bots"),
      !friends.has_begun && choice("starts_when_full", !friends.waits_for_host, startWhenFull),
    ),
  );
}

/** @param {FriendsGame} game */
export function closeButton(game) {
  const { question, cost, no } = entry("friends.closing");
  const label = say("friends.table.close");
  const close = async () => (await ask(question, cost, label, no)) && game.decide("close");
  return button("", close, label);
}

/** @param {FriendsGame} game */
export function leaveButton(game) {
  const { label, question, cost, no } = entry("friends.leaving");
  const leave = attempt(async () => {
    if (!(await ask(question, cost, label, no))) return;
    await remove(`${game.path}/seats/${game.snapshot.view.seat}`, BRIEF);
    if (!game.signal.aborted) location.replace("#/gone/left");
  });
  return button("", leave, label);
}
