// What a guest sees before they have a seat.

import { actAs, get, post } from "../api.js";
import { link } from "../controls.js";
import { h, show } from "../dom.js";
import { bar, faces, showRefusal } from "../parts.js";
import { list } from "../words.js";
import { nameAndFace, usualSelf } from "./name-and-face.js";
import { keepToken, lastTable, tokenFor } from "./tokens.js";

export async function join(signal, id, invite) {
  const sit = () => location.replace(`#/seat/${id}`);
  if (await stillHasSeat(id)) return signal.aborted || sit();
  const look = () => post(`games/${id}/invitation`, { invite: invite ?? "" });
  const { title, people, faces: free, open_seats: open } = await look();
  signal.throwIfAborted();
  if (!open.length) {
    const advice = "If one of them was yours, ask the host to free it, and scan the new code.";
    return turnedAway("Every seat is taken", advice);
  }

  const choices = { faces: free, seat: open[0], chosen: usualSelf(), label: "Sit down" };
  const form = nameAndFace(choices, async (self) => {
    try {
      keepToken(id, (await post(`games/${id}/join`, { invite, ...self })).token);
    } catch (error) {
      // Someone may have taken that face meanwhile.
      form.offer((await look()).faces);
      throw error;
    }
    sit();
  });
  const seats = people.flatMap((person, seat) => (person ? [seat] : []));
  show(
    `Join ${title}`,
    bar(null),
    h(
      "main.joining",
      h(
        "section.panel.poster",
        faces(people, seats),
        h("h1", `Come and play ${title}`),
        h(
          "p.quiet",
          `${list(seats.map((seat) => people[seat].name))} ${seats.length > 1 ? "are" : "is"} at the table.`,
        ),
        form,
      ),
    ),
  );
}

async function stillHasSeat(id) {
  if (!tokenFor(id)) return false;
  actAs(tokenFor(id));
  try {
    await get(`games/${id}`);
    return true;
  } catch (error) {
    if (error.status !== 401) throw error;
    actAs(null);
    return false;
  }
}

export const turnedAway = (...about) => showRefusal(bar(null), "No seat", ...about);

/** For someone who has come from another computer, without a link. */
export function uninvited() {
  turnedAway(
    "This table is by invitation",
    "Ask the host for the link, or scan the code on their screen.",
    lastTable() && link("primary", `#/seat/${lastTable()}`, "Back to your seat"),
  );
}
