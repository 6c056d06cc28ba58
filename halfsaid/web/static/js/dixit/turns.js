// The stage for each phase of a round.

import { button, h } from "../dom.js";
import { turnDraft } from "../drafts.js";
import { dots, face, picture } from "../parts.js";
import { capital, who } from "../words.js";
import { composer } from "./composer.js";
import { cluePrompt, prompt } from "./prompt.js";
import { faceDown, spread, zoom } from "./spread.js";

const STRENGTHS = {
  weak: "I have nothing much",
  fair: "I have something",
  strong: "I have just the thing",
};

const stage = (phase, ...parts) => h("section.stage", { "data-phase": phase }, parts);
const dock = (...controls) => h("div.dock", controls);
const partnerOf = ({ implied }, seat) =>
  implied.sides.find((side) => side.includes(seat)).find((other) => other !== seat);

export function turn(game, onShow) {
  const { sight } = game;
  const hand = (options) =>
    spread(sight, sight.view.hand, { label: "Your hand", entrance: "dealt", onShow, ...options });
  if (sight.bots_due) return waiting(game, hand);
  return { tell, confer, choose, give, vote }[sight.view.phase](game, hand);
}

function waiting(game, hand) {
  const { sight } = game;
  const { view, implied } = sight;
  const foot = dock(game.trouble);
  if (view.phase === "tell") {
    const title = [`${who(sight, view.storyteller)} is thinking of a clue`, dots()];
    return stage("wait", prompt(title, "Meanwhile, here is your hand."), hand(), foot);
  }
  const doing = {
    give: "The others are choosing their cards",
    vote: "The cards are shuffled, and the others are voting",
  };
  const words = cluePrompt(sight, view, doing[view.phase] ?? "The teams are conferring", dots());
  if (view.phase !== "vote" && !view.given.length) return stage("wait", words, hand(), foot);
  const total = view.rules.game === "team"
    ? implied.sides.length + 1
    : 1 + (view.rules.players - 1) * implied.decoys_each;
  return stage(
    "wait",
    words,
    faceDown(sight, view.phase === "vote" ? [] : view.given, total),
    foot,
  );
}

function tell(game, hand) {
  const { view } = game.sight;
  const words = composer(game);
  if (!view.hand.length) {
    const advice = "In Party the clue comes first. Say anything: then you will see your hand.";
    return stage(
      "tell",
      prompt("You are the storyteller", advice),
      faceDown(game.sight, [], 5),
      dock(words),
    );
  }
  const onpick = (card) => {
    cards.mark([[card, "Your card"]]);
    words.setCard(card);
  };
  const cards = hand({ onpick, onplay: words.focusClue });
  cards.mark([[turnDraft(game.sight).get("card"), "Your card"]]);
  const advice = "Pick a card, and give a clue that some will get and some will not.";
  return stage("tell", prompt("You are the storyteller", advice), cards, dock(words));
}

function confer(game, hand) {
  const { sight } = game;
  const partner = who(sight, partnerOf(sight, 0));
  const say = ([strength, words]) =>
    button(
      "answer",
      () => game.move({ type: "confer", strength }),
      h("b", capital(strength)),
      h("small", words),
    );
  return stage(
    "confer",
    cluePrompt(
      sight,
      sight.view,
      h("b", `Tell ${partner}, your partner,`),
      " how well your hand can match it.",
    ),
    hand(),
    dock(Object.entries(STRENGTHS).map(say)),
  );
}

function choose(game, hand) {
  const { sight } = game;
  const partner = partnerOf(sight, 0);
  const option = (giver, title, said) =>
    button(
      "answer faced",
      () => game.move({ type: "choose", giver }),
      face(sight.characters, giver),
      h("span", h("b", title), h("small", said)),
    );
  const [mine, theirs] = sight.view.strengths;
  return stage(
    "choose",
    cluePrompt(
      sight,
      sight.view,
      h("b", "Who gives a card?"),
      ` ${who(sight, partner)} has a ${theirs} match. Whoever gives none will vote.`,
    ),
    hand(),
    dock(
      option(0, "I give", `A ${mine} match`),
      option(partner, `${who(sight, partner)} gives`, `A ${theirs} match`),
    ),
  );
}

/** Up to `most` cards; one more lets go of the oldest. */
function repicked(picked, card, most, { mayDrop = false } = {}) {
  if (!picked.includes(card)) return [...picked, card].slice(-most);
  return mayDrop ? picked.filter((other) => other !== card) : picked;
}

/** A button that is enabled once there is a move, and an `onplay` for the keyboard. */
function confirmer(game, label) {
  let move = null;
  const onplay = () => move && game.move(move);
  const control = button("primary large", onplay, label);
  control.disabled = true;
  const offer = (next, words = label) => {
    move = next;
    control.disabled = !move;
    control.textContent = words;
  };
  return { control, onplay, offer };
}

function give(game, hand) {
  const { sight } = game;
  const { view, implied } = sight;
  const wanted = implied.decoys_each;
  const { control, onplay, offer } = confirmer(
    game,
    wanted === 1 ? "Give this card" : "Give these two cards",
  );
  const draft = turnDraft(sight);
  let picked = draft.get("picked", []);
  const showPicks = () => {
    cards.mark(picked.map((each) => [each, "Your pick"]));
    if (picked.length === wanted) offer({ type: "give", cards: picked });
    else offer(null, picked.length ? "Pick one more card" : undefined);
  };
  const onpick = (card, how) => {
    picked = repicked(picked, card, wanted, how);
    draft.set("picked", picked);
    showPicks();
  };
  const cards = hand({ onpick, onplay });
  showPicks();
  let advice = [
    h("b", wanted === 1 ? "Pick a decoy:" : "Pick two decoys:"),
    ` what could pass for ${who(sight, view.storyteller)}’s card?`,
  ];
  if (view.rules.game === "party") {
    advice = [
      h("b", "Pick a card"),
      " that suits the clue.",
      view.history.length > 0 && ` This hand came from ${who(sight, view.rules.players - 1)}.`,
    ];
  } else if (partnerOf(sight, 0) === view.storyteller) {
    advice = [h("b", "Add a decoy to your partner’s card."), " Votes on it score for your team."];
  }
  return stage("give", cluePrompt(sight, view, advice), cards, dock(control));
}

function vote(game) {
  const { sight } = game;
  const { view, implied } = sight;
  const party = view.rules.game === "party";
  const hasToken = party && view.storyteller === 0;
  const { control, onplay, offer } = confirmer(game, "Vote");
  const draft = turnDraft(sight);
  let picked = draft.get("picked", []);
  let red = draft.get("red");

  // The storyteller in Party votes first, then places the token, and may go back to either.
  let placing = false;
  const hold = (token) => {
    placing = token;
    draft.set("placing", token);
    pieces.forEach((piece, at) => (piece.ariaPressed = Boolean(at) === token));
  };
  const pieces = hasToken
    ? [button("", () => hold(false), "Your vote"), button("token", () => hold(true), "Red token")]
    : [];
  hold(draft.get("placing", false));

  function onpick(card, how) {
    if (placing) red = card;
    else picked = hasToken ? [card] : repicked(picked, card, implied.most_votes, how);
    if (hasToken && !(red && picked.length)) hold(!red);
    draft.set("picked", picked);
    draft.set("red", red);
    showPicks();
  }

  function showPicks() {
    cards.mark([...picked.map((each) => [each, "Your vote"]), [red, "Red token", "red"]]);
    const numbers = picked.map((each) => view.table.indexOf(each) + 1).join(" and ");
    if (!picked.length) offer(null);
    else if (hasToken && !red) offer(null, "Now the red token");
    else offer({ type: "vote", cards: picked, red }, `Vote for ${numbers}`);
  }

  const dress = (card) =>
    party && view.given.includes(card) && { below: h("span.caption", "Your card") };
  const barred = party ? [] : view.given;
  const options = {
    label: "The table",
    entrance: "turned",
    onShow: new Set(),
    numbered: true,
    barred,
    onpick,
    onplay,
    pickWords: () => (placing ? "Put the red token here" : "Pick this card"),
    dress,
  };
  const cards = spread(sight, view.table, options);
  showPicks();

  let advice = [h("b", `Which is ${who(sight, view.storyteller)}’s card?`)];
  if (hasToken) {
    advice = [
      h("b", "Vote with the crowd,"),
      " then hide the red token on a card: votes for it score nothing.",
    ];
  }
  else if (party) advice = [
    h("b", "Vote with the crowd."),
    " Your own card is allowed. One card hides the red token.",
  ];
  else if (implied.most_votes > 1) advice.push(
    " Vote once for a bonus point, or hedge with a second vote.",
  );
  else if (view.rules.game === "team") advice.push(
    ` One of these is from ${who(sight, partnerOf(sight, 0))}, your partner.`,
  );

  const peek = button(
    "peek",
    () => zoom(sight, view.hand, 0, { title: "Your hand" }),
    h(
      "span.stack",
      view.hand.slice(0, 3).map((card) => picture(sight.pictures[card], { decorative: true })),
    ),
    "Your hand",
  );
  const tokens = hasToken && h(
    "div.segments",
    { role: "group", "aria-label": "What to place" },
    pieces,
  );
  return stage("vote", cluePrompt(sight, view, advice), cards, dock(tokens || peek, control));
}
