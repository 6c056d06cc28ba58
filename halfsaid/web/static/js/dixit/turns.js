// The stage for each phase of a round.

import { button, h, marked } from "../dom.js";
import { turnDraft } from "../drafts.js";
import { dots, face, picture } from "../parts.js";
import { isOnlooker } from "../words.js";
import { composer } from "./composer.js";
import { cluePrompt, prompt } from "./prompt.js";
import { faceDown, spread, zoom } from "./spread.js";

const stage = (phase, ...parts) => h("section.stage", { "data-phase": phase }, parts);
const dock = (...controls) => h("div.dock", controls);
const asked = ({ snapshot, prompt }) =>
  cluePrompt(snapshot, snapshot.view, snapshot.scene.speaker, marked(prompt.advice));

export function turn(game, onShow) {
  const { snapshot } = game;
  const hand = (options) =>
    spread(snapshot, snapshot.view.hand, { label: "Your hand", entrance: "dealt", onShow, ...options });
  if (!game.prompt) return waiting(game, hand, onShow);
  return ({ tell, give, vote }[game.prompt.choices.compose] ?? answer)(game, hand);
}

function waiting(game, hand, onShow) {
  const { snapshot } = game;
  const { view, scene } = snapshot;
  const foot = dock(game.trouble);
  const held = () => (isOnlooker(snapshot) ? faceDown(snapshot, [], scene.table_size) : hand());
  if (!scene.speaker) {
    const advice = view.hand.length > 0 && "Meanwhile, here is your hand.";
    return stage("wait", prompt([scene.waiting, dots()], advice), held(), foot);
  }
  const words = cluePrompt(snapshot, view, scene.speaker, scene.waiting, dots());
  if (!view.table.length && !view.given.length) return stage("wait", words, held(), foot);
  // People take their time, and the cards are there to be talked about.
  if (snapshot.friends && view.table.length) {
    const dress = (card) => {
      const caption = view.vote?.cards.includes(card) ? "Your vote" : view.given.includes(card) && "Your card";
      return caption && { below: h("span.caption", caption) };
    };
    const options = { label: "The table", entrance: "turned", onShow: view.vote ? onShow : new Set(), numbered: true, dress };
    return stage("wait", words, spread(snapshot, view.table, options), foot);
  }
  const cards = faceDown(snapshot, view.table.length ? [] : view.given, scene.table_size);
  return stage("wait", words, cards, foot);
}

function tell(game, hand) {
  const { snapshot } = game;
  const words = composer(game);
  const heading = prompt(game.prompt.title, marked(game.prompt.advice));
  if (!game.prompt.choices.cards.length) {
    return stage("tell", heading, faceDown(snapshot, [], snapshot.scene.hand_size), dock(words));
  }
  const onpick = (card) => {
    cards.mark([[card, "Your card"]]);
    words.setCard(card);
  };
  const cards = hand({ onpick, onplay: words.focusClue });
  cards.mark([[turnDraft(snapshot).get("card"), "Your card"]]);
  return stage("tell", heading, cards, dock(words));
}

function answer(game, hand) {
  const { characters, view } = game.snapshot;
  const option = ({ move, label, hint }) => {
    const words = [h("b", label), h("small", hint)];
    const play = () => game.move(move);
    if (!("giver" in move)) return button("answer", play, words);
    return button("answer faced", play, face(characters, move.giver), h("span", words));
  };
  return stage(view.phase, asked(game), hand(), dock(game.prompt.answers.map(option)));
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
  const { snapshot } = game;
  const wanted = game.prompt.choices.most;
  const { control, onplay, offer } = confirmer(
    game,
    wanted === 1 ? "Give this card" : "Give these two cards",
  );
  const draft = turnDraft(snapshot);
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
  return stage("give", asked(game), cards, dock(control));
}

function vote(game) {
  const { snapshot } = game;
  const { view } = snapshot;
  const { choices } = game.prompt;
  const hasToken = choices.red.length > 0;
  const { control, onplay, offer } = confirmer(game, "Vote");
  const draft = turnDraft(snapshot);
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
    else picked = hasToken ? [card] : repicked(picked, card, choices.most, how);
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

  const barred = view.table.filter((card) => !choices.cards.includes(card));
  const dress = (card) =>
    view.given.includes(card) && !barred.includes(card) && { below: h("span.caption", "Your card") };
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
  const cards = spread(snapshot, view.table, options);
  showPicks();

  const peek = button(
    "peek",
    () => zoom(snapshot, view.hand, 0, { title: "Your hand" }),
    h(
      "span.stack",
      view.hand.slice(0, 3).map((card) => picture(snapshot.pictures[card], { decorative: true })),
    ),
    "Your hand",
  );
  const tokens = hasToken && h(
    "div.segments",
    { role: "group", "aria-label": "What to place" },
    pieces,
  );
  return stage("vote", asked(game), cards, dock(tokens || peek, control));
}
