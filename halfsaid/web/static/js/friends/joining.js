// What a guest sees before they have a seat, and after they have lost it.

import { actAs, BRIEF, get, post } from "../api.js";
import { link } from "../controls.js";
import { h, show } from "../dom.js";
import { bar, empty, faces, showRefusal } from "../parts.js";
import { say } from "../words.js";
import { nameAndFace, usualSelf } from "./name-and-face.js";
import { codeForm } from "./screen-code.js";
import { keepToken, lastGame, tokensFor } from "./tokens.js";

const FAREWELLS = ["removed", "left", "deleted"];
const WRONG_TOKEN = 401;
const OF_ANOTHER_TABLE = 403;

export async function join(signal, id, invite) {
  const sit = (game, token) => {
    keepToken(game, token);
    if (!signal.aborted) location.replace(`#/seat/${game}`);
  };
  const { token, reason } = await standing(id);
  if (token) return sit(id, token);
  const look = () => post(`games/${id}/invitation`, { invite: invite ?? "" }, BRIEF);
  const table = await look().catch((error) => {
    // Someone who was removed, and scans the old code, is told that and not of a stale link.
    if (reason === "removed" && error.status === WRONG_TOKEN) error.reason = reason;
    throw error;
  });
  signal.throwIfAborted();
  const { title, people, seat } = table;
  if (seat === null) return turnedAway(say("friends.full.title"), say("friends.full.advice"));

  const label = say("friends.join.sit");
  const choices = { faces: table.faces, seat, chosen: usualSelf(), label };
  const form = nameAndFace(choices, async (self) => {
    try {
      const seated = await post(`games/${id}/join`, { invite, ...self });
      sit(seated.id, seated.token);
    } catch (error) {
      // Someone may have taken that face meanwhile.
      form.offer((await look()).faces);
      throw error;
    }
  });
  const seats = people.flatMap((person, at) => (person && at !== seat ? [at] : []));
  const company = { names: seats.map((at) => people[at].name), count: seats.length };
  const heading = say("friends.join.title", { title });
  show(
    heading,
    bar(null),
    h(
      "main.joining",
      h(
        "section.panel.poster",
        faces(people, seats),
        h("h1", heading),
        h("p.quiet", say("friends.join.company", company)),
        table.has_begun && h("p.late", say("friends.join.late")),
        form,
      ),
    ),
  );
}

/** The token of this browser's seat at that game's table, or else why it has lost its seat. */
async function standing(id) {
  let reason;
  for (const token of tokensFor(id)) {
    actAs(token);
    try {
      await get(`games/${id}`, BRIEF);
      return { token };
    } catch (error) {
      if (![WRONG_TOKEN, OF_ANOTHER_TABLE].includes(error.status)) throw error;
      reason = error.reason;
    }
  }
  actAs(null);
  return { reason };
}

export const turnedAway = (...about) => showRefusal(bar(null), say("friends.no_seat"), ...about);

export const isFarewell = (reason) => FAREWELLS.includes(reason);

/** For someone whose seat is no more. */
export function gone(signal, reason) {
  if (!isFarewell(reason)) return uninvited(signal);
  turnedAway(say(`friends.gone.${reason}.title`), say(`friends.gone.${reason}.advice`));
}

/** For someone who has come from another computer without a link, as a TV does. */
export function uninvited(signal) {
  show(
    "",
    bar(null),
    h(
      "main.page.uninvited",
      h("h1.unseen", say("friends.no_seat")),
      empty(say("friends.uninvited.title"), say("friends.uninvited.advice")),
      lastGame() && link("primary", `#/seat/${lastGame()}`, say("friends.uninvited.back")),
      codeForm(signal),
    ),
  );
}
