// Coming to a game: as the person or host, as a guest, or as a shared screen.

import { actAs, get, lobby, post } from "../api.js";
import { every, wantsStillness } from "../dom.js";
import { isDibs } from "../families.js";
import { FriendsGame } from "../friends/game.js";
import { uninvited } from "../friends/joining.js";
import { tokensFor } from "../friends/tokens.js";
import { Game } from "../game.js";

/** @import { Reply } from "../reply.js" */

const NOTICE_MILLISECONDS = 4000;

export async function play(signal, id, ...place) {
  /** @type {[Reply, any]} */
  const [snapshot, choices] = await Promise.all([get(`games/${id}`), lobby()]);
  signal.throwIfAborted();
  if (snapshot.friends) return begin(new FriendsGame(snapshot, signal, { role: "host" }), place);
  const game = new Game(
    snapshot,
    choices.games[snapshot.view.rules.game],
    choices.longest_text,
    signal,
  );
  // The bots' pauses are beats for the eye too.
  if (isDibs(snapshot) && wantsStillness() && !snapshot.outcome) {
    await post(`${game.path}/settings`, { quick_bots: true });
  }
  // The terminal may have moved meanwhile.
  const refresh = () => game.refresh().catch(() => {});
  addEventListener("focus", refresh, { signal });
  // What a notice says may stop being true while the person thinks.
  every(NOTICE_MILLISECONDS, signal, () => game.snapshot.notice && !document.hidden && refresh());
  begin(game, place);
}

export const seat = (signal, id, ...place) => visit(signal, id, "guest", tokensFor(id)[0], place);
export const screen = (signal, id, token, ...place) => visit(signal, id, "screen", token, place);

async function visit(signal, id, role, token, place) {
  if (!token) return uninvited(signal);
  actAs(token);
  const snapshot = await get(`games/${id}`);
  signal.throwIfAborted();
  const game = new FriendsGame(snapshot, signal, { role, token });
  if (snapshot.friends.rematch) game.goToNextGame();
  else begin(game, role === "screen" ? [] : place);
}

/**
 * `place` is the rest of the address, which may name a moment of a replay.
 * @param {Game} game
 */
function begin(game, place) {
  const [mode, at] = place;
  game.run();
  if (mode === "replay") game.table.replay(/^\d+$/.test(at) ? Number(at) : undefined);
}
