// Ultimate Dibs on the shared screen: the board, the thing in large letters, and what is said.

import { board, SIGNS, token } from "../dibs/board.js";
import { conversation } from "../dibs/talk.js";
import { changeDetector, h, put } from "../dom.js";
import { dots, face, presence } from "../parts.js";
import { capital, quoted, say } from "../words.js";
import { fitted } from "./fitting.js";
import { invitation } from "./invitation.js";
import { result } from "./result.js";

/** @import { DibsReply } from "../types.js" */

export function dibs(game) {
  const teams = h("div.tv-teams");
  const field = h("div.tv-field");
  const matter = h("div.tv-matter");
  const talk = conversation();
  const invite = invitation(game);
  const [hasBoardChanged, hasMatterChanged] = [changeDetector(), changeDetector()];
  const foot = h("div.tv-foot", talk, invite);
  const element = h("div.tv-dibs", teams, field, h("div.tv-argument", matter, foot));
  let before = null;

  function update() {
    /** @type {DibsReply} */
    const snapshot = game.snapshot;
    const { view, scene, outcome, characters, friends } = snapshot;
    element.dataset.showing = view.phase;
    put(
      teams,
      snapshot.implied.sides.map((side, team) => bench(snapshot, side, team)),
    );
    if (hasBoardChanged(view.board, view.call, view.phase, scene.warning)) {
      put(field, board(snapshot, before));
      before = view.board;
    }
    const waiting = !view.thing && scene.waiting;
    if (hasMatterChanged(view.thing, view.call, waiting, characters, outcome && friends.tally)) {
      put(matter, outcome ? result(snapshot) : thing(snapshot));
    }
    foot.hidden = Boolean(outcome);
    talk.follow(snapshot);
    talk.toEnd();
    invite.update();
    return outcome ? say("result.heading") : scene.heading;
  }
  return { element, update };
}

/** @param {DibsReply} snapshot */
function thing({ view, scene }) {
  const words = view.thing ? h("bdi", capital(view.thing)) : h("i", scene.waiting, dots());
  const category = view.call && view.board[view.call.space].category;
  const claim = h("span", category && quoted(category));
  return h(
    "div.tv-thing",
    { class: SIGNS[scene.acting] },
    fitted(h("h1", words), words),
    fitted(h("p", claim), claim),
  );
}

/** @param {DibsReply} snapshot */
function bench(snapshot, side, team) {
  const { view, scene, characters } = snapshot;
  const acting = scene.acting === team;
  const member = (seat) =>
    h(
      "li.row",
      { class: { speaking: acting && seat === view.representative, ...presence(snapshot, seat) } },
      face(characters, seat),
      h("bdi.clipped", characters[seat].name),
    );
  return h(
    "section.tv-team.row.plaque",
    { class: { [SIGNS[team]]: true, acting } },
    token(team),
    h("div", h("h2", scene.teams[team]), say("seats.locks", { count: view.scores[team] })),
    h("ul", side.map(member)),
  );
}
