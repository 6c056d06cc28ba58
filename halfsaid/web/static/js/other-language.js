// Before a clue or a thing is played, says if it is plainly in another language than the game's.

import { post } from "./api.js";
import { actions, button } from "./controls.js";
import { h } from "./dom.js";
import { dialog, patiently } from "./overlays.js";
import { say } from "./words.js";

/** @import { Game } from "./game.js" */

// The server is asked at a lull in the typing, so that its answer is there in time.
const LULL_MILLISECONDS = 400;

/**
 * Call `typed` with each change. `mayPlay` resolves to whether the move should be made now.
 * @param {Game} game
 */
export function languageCheck(game) {
  const { asked } = game.snapshot;
  const isOver = () => game.signal.aborted || game.snapshot.asked !== asked;
  const answers = new Map();
  let lull;

  function languageOf(text) {
    clearTimeout(lull);
    if (!text || isOver()) return null;
    if (!answers.has(text)) {
      // Whatever is wrong with the text or the connection, the move itself will say.
      const reply = post(`${game.path}/language`, { text }).catch(() => ({}));
      answers.set(text, reply);
    }
    return answers.get(text).then(({ other }) => other);
  }

  function typed(text) {
    clearTimeout(lull);
    lull = setTimeout(languageOf, LULL_MILLISECONDS, text);
  }

  async function mayPlay(text) {
    const other = await patiently(say("page.busy.moving"), languageOf(text));
    if (isOver()) return false;
    if (!other) return true;
    const box = offer(game, other);
    // The timer may play the move meanwhile.
    game.until(isOver).then(() => box.close());
    const choice = await box.closed;
    if (choice === "play") answers.set(text, Promise.resolve({}));
    if (choice === "switch") game.switchTo(other);
    return choice === "play" && !isOver();
  }

  return { typed, mayPlay };
}

/** @param {Game} game */
function offer(game, other) {
  const values = { other, game: game.snapshot.language };
  const choice = (look, name) =>
    button(look, () => box.close(name), say(`foreign.button.${name}`, values));
  const box = dialog(
    say("foreign.title", values),
    "narrow",
    h("p", say("foreign.warning", values)),
    h("p.quiet", say(game.isHost ? "foreign.host" : "foreign.guest", values)),
    actions(choice("", "change"), choice("", "play"), game.isHost && choice("primary", "switch")),
  );
  return box;
}
