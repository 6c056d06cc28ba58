// Lets a TV in without a long link: it is given the table's short code, and shows a number that
// the host confirms.

import { actAs, BRIEF, get, NO_REPLY, post, remove } from "../api.js";
import { actions, button, form, link, submitButton, textField } from "../controls.js";
import { h, show } from "../dom.js";
import { attempt, dialog } from "../overlays.js";
import { bar, dots, showRefusal } from "../parts.js";
import { say } from "../words.js";

/** @import { FriendsGame } from "./game.js" */

const POLL_MILLISECONDS = 1000;

/** Where the code is typed. */
export function codeForm(signal) {
  const field = textField(say("tv.code.label"), {
    placeholder: say("tv.code.label"),
    autocapitalize: "characters",
    spellcheck: "false",
    required: true,
  });
  const send = attempt(async () => {
    const { id, token, number } = await post("screens", { code: field.value.trim() }, BRIEF);
    if (!signal.aborted) location.hash = `#/tv/${id}/${token}/${number}`;
  });
  return form(
    "screen-code panel poster",
    send,
    h("h2", say("tv.code.title")),
    h("p.quiet", say("tv.code.advice")),
    h("div.field.row.ivory", field),
    submitButton(say("tv.code.send")),
  );
}

/** The screen of a TV that waits for the host. */
export async function awaitHost(signal, id, token, number) {
  const title = say("tv.waiting.title");
  const advice = h("p.quiet", say("tv.waiting.advice"), dots());
  show(title, bar(null), h("main.tv-pairing.poster", h("h1", title), h("output", number), advice));
  actAs(token);
  while (!signal.aborted) {
    try {
      await get(`games/${id}`, BRIEF);
      return signal.aborted || location.replace(`#/screen/${id}/${token}`);
    } catch (error) {
      if (error.status === undefined) throw error;
      if (error.reason !== "unconfirmed" && error.status !== NO_REPLY && !signal.aborted) {
        const again = link("primary", "#/", say("page.button.again"));
        return showRefusal(bar(null), title, say("friends.no_way_in"), error.message, again);
      }
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

/**
 * A function that asks the host about the next screen that waits, if there is one.
 * @param {FriendsGame} game
 */
export function screenRequests(game) {
  let asked = null;
  let box = null;
  return () => {
    const waiting = game.snapshot.friends.screen_requests;
    if (waiting.includes(asked)) return;
    // It has been answered, here or in another tab.
    box?.remove();
    asked = waiting[0] ?? null;
    if (asked === null) return;
    const route = `${game.path}/screens/${asked}`;
    box = dialog(
      say("tv.confirm.title"),
      "narrow screen-request",
      h("output", asked),
      h("p", say("tv.confirm.advice")),
      actions(
        button("", () => box.close(), say("tv.confirm.no")),
        button("primary", () => box.close("yes"), say("tv.confirm.yes")),
      ),
    );
    box.closed.then(attempt((answer) => (answer ? post(route, {}, BRIEF) : remove(route, BRIEF))));
  };
}
