// Who has won most, over all the games of this table.

import { h, icon } from "../dom.js";
import { dialog } from "../overlays.js";
import { face } from "../parts.js";
import { say } from "../words.js";

/** @import { Reply } from "../reply.js" */

const MOST_ROWS = 12;
const ROOMY_ROWS = 5;

/** @param {Reply} snapshot */
function rows({ friends, view }) {
  const shown = friends.tally.filter((each) => !each.is_bot || each.wins).slice(0, MOST_ROWS);
  const row = ({ name, animal, seat, is_bot, wins, points }) =>
    h(
      "li.row.plaque",
      { class: seat === view.seat && "own" },
      // Someone who has left has no seat, and so no colour.
      face({ [seat]: { animal } }, seat),
      h("bdi.clipped", name),
      is_bot && h("span.badge", say("seats.state.stand_in")),
      h("small.quiet", say("seats.points", { count: points })),
      h(
        "b.wins.row",
        {
          class: !wins && "none",
          role: "img",
          "aria-label": say("friends.tally.wins", { count: wins }),
        },
        icon("crown"),
        wins,
      ),
    );
  return h("ol.evening-rows", { class: shown.length > ROOMY_ROWS && "crowded" }, shown.map(row));
}

/** @param {Reply} snapshot */
const title = ({ friends }) => say("friends.tally.after", { count: friends.games_played });

/**
 * A panel, or nothing until a table with guests has finished a game.
 * @param {Reply} snapshot
 */
export function tally(snapshot) {
  if (!snapshot.friends?.games_played) return null;
  return h("section.panel.column.evening", h("h2", title(snapshot)), rows(snapshot));
}

/** @param {Reply} snapshot */
export const showTally = (snapshot) => dialog(title(snapshot), "narrow", rows(snapshot));
