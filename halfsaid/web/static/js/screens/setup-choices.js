// What has been chosen on the set-up screen, so that nothing has to be chosen twice.

import { get } from "../api.js";

// {game, bots, deck, language, byGame}, where `byGame` has each game's {rules, referees_ties}.
// Until a language is chosen there is none, so that it follows the one that is read.
let choices = null;

/** They last as long as the page, and after a reload come from this entry of the history. */
export async function recallChoices({ usual, line_ups }, lastPlayed, wanted, like) {
  const entry = history.state?.choices;
  // A deck that was named on the command line comes before the last one played.
  const deck = usual.deck === "built-in" && lastPlayed.length ? lastPlayed : [usual.deck].flat();
  choices ??= entry ?? { game: usual.rules.game, bots: usual.bots, deck, byGame: {} };
  choices.game = entry?.game ?? wanted ?? choices.game;
  if (like && !entry) await copyGame(like);
  if (!line_ups.includes(choices.bots)) choices.bots = usual.bots;
  return choices;
}

export const keepChoices = () => history.replaceState({ choices }, "");

async function copyGame(id) {
  // It may have been deleted since.
  const order = await get(`games/${id}/order`).catch(() => null);
  if (!order) return;
  const { rules, referees_ties, bots, deck, language } = order;
  choices.byGame[rules.game] = { rules, referees_ties };
  choices.bots = bots ?? choices.bots;
  choices.deck = deck ?? choices.deck;
  choices.language = language;
}
