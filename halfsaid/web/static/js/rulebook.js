// How each game is played, in short.

import { h } from "./dom.js";
import { dialog } from "./overlays.js";

export const RULEBOOK = {
  dixit: {
    pitch: "The classic: a clue that only some will get.",
    steps: [
      "The storyteller picks a card and gives a clue for it: a word, a saying, a sound.",
      "Everyone else adds the card from their hand that suits the clue best.",
      "The cards are shuffled and turned over. Vote for the one you think is the storyteller’s.",
    ],
    points: [
      "If some find it, they and the storyteller get 3.",
      "If everyone or no one does, the storyteller gets 0 and the others 2.",
      "Each vote on your decoy brings you 1.",
      "When the last card is drawn, most points wins.",
    ],
  },
  odyssey: {
    pitch: "A race to 30 points, at a table of up to twelve.",
    steps: [
      "The storyteller picks a card and gives a clue for it.",
      "Everyone else adds a decoy, then votes for the storyteller’s card.",
      "With seven or more players you may hedge with a second vote. A single vote that is right earns 1 more.",
    ],
    points: [
      "If some find it, they and the storyteller get 3.",
      "If everyone or no one does, the storyteller gets 0 and the others 2.",
      "Votes on your decoy bring 1 each, up to 3.",
      "The game ends when someone reaches 30.",
    ],
  },
  party: {
    pitch: "The clue comes first. Then think like the crowd.",
    steps: [
      "The storyteller gives a clue before seeing their hand.",
      "Everyone plays a card, then votes for the one that suits the clue best. It may be your own.",
      "The storyteller also hides a red token on one card. Then hands pass to the left.",
    ],
    points: [
      "You score 1 for each player who chose as you did, yourself included, up to 5.",
      "You score 0 if you were alone, or chose the card with the red token.",
      "When everyone has told, most points wins.",
    ],
  },
  team: {
    pitch: "Play in pairs: one of you bluffs, the other guesses.",
    steps: [
      "The storyteller gives a clue for a card, and their partner adds a decoy.",
      "In each other pair, say how well you can match the clue, and settle who gives a card.",
      "Whoever gave no card votes. Beware: your partner’s decoy is on the table too.",
    ],
    points: [
      "If some find it, their teams and the storyteller’s get 3.",
      "If everyone or no one does, each voting team gets 2.",
      "Votes on your team’s decoy bring 1 each, up to 3.",
      "When everyone has told, most points wins.",
    ],
  },
  dibs: {
    pitch: "Name one thing, claim all it fits, and argue your case.",
    steps: [
      "On your turn, name a thing. Call dibs on a category that it fits, and say why. Go on for as long as you dare.",
      "The other team accepts each call or challenges it. If you cannot agree, everyone votes, and a referee settles a tie.",
      "Lose a vote and your turn ends, at the cost of a token. Withdraw in time and it costs none.",
    ],
    points: [
      "A call that counts places your token, or flips the other team’s.",
      "Win a space that you already hold, and you may lock it for good.",
      "Three locked spaces in a line win: across, down or diagonal.",
    ],
  },
};

const CARD_KEYS = [
  ["1 to 9, 0", "Pick a card"],
  ["Arrows", "Move among the cards"],
  ["Enter", "Pick a card; again to play it"],
  ["Z", "Enlarge the card"],
];
const BOARD_KEYS = [
  ["Arrows", "Move about the board"],
  ["Enter", "Pick a space"],
  ["Tab", "Reach the answers"],
];

export function howToPlay(game) {
  const { steps, points } = RULEBOOK[game];
  return h(
    "div.rules",
    h("ol", steps.map((step) => h("li", step))),
    h("h3", game === "dibs" ? "Winning" : "Scoring"),
    h("ul", points.map((point) => h("li", point))),
  );
}

export function openRules(game, title) {
  const keys = (game === "dibs" ? BOARD_KEYS : CARD_KEYS).map(
    ([key, does]) => [h("dt", h("kbd", key)), h("dd", does)],
  );
  dialog(
    `How to play ${title}`,
    "paper",
    howToPlay(game),
    h("div.rules", h("h3", "Keys"), h("dl", keys)),
  );
}
