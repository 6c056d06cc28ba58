// The stage for each phase of a round.

import { button, segments } from "../controls.js";
import { h, marked } from "../dom.js";
import { turnDraft } from "../drafts.js";
import { dots, face, thumbnail } from "../parts.js";
import { list, say } from "../words.js";
import { composer } from "./composer.js";
import { cluePrompt, prompt } from "./prompt.js";
import { faceDown, spread, tableCards, zoom } from "./spread.js";

/** @import { Answer } from "../reply.js" */
/** @import { DixitGame } from "../types.js" */

const HAND = say("cards.label.hand");

const stage = (phase, ...parts) => h("section.stage.column", { "data-phase": phase }, parts);
const dock = (...controls) => h("div.dock.flow", controls);
const markedBelow = (mark) => mark && { below: h("span.caption", say(`cards.mark.${mark}`)) };
/** @param {DixitGame} game */
const asked = ({ snapshot, prompt }) =>
  cluePrompt(snapshot, snapshot.view, snapshot.scene.speaker, marked(prompt.advice));

/** @param {DixitGame} game */
export function turn(game, onShow) {
  const { snapshot } = game;
  const hand = (options) =>
    spread(snapshot, snapshot.view.hand, { label: HAND, entrance: "dealt", onShow, ...options });
  if (!game.prompt) return waiting(game, hand, onShow);
  return ({ tell, give, vote }[game.prompt.choices.compose] ?? answer)(game, hand);
}

/** @param {DixitGame} game */
function waiting(game, hand, onShow) {
  const { snapshot } = game;
  const { view, scene } = snapshot;
  const foot = dock(game.trouble);
  if (!scene.speaker) {
    const advice = view.hand.length > 0 && say("pick.meanwhile");
    return stage("wait", prompt([scene.waiting, dots()], advice), hand(), foot);
  }
  const words = cluePrompt(snapshot, view, scene.speaker, scene.waiting, dots());
  if (!view.table.length && !view.given.length) return stage("wait", words, hand(), foot);
  // People take their time, and the cards are there to be talked about.
  if (snapshot.friends && view.table.length) {
    const dress = (card) =>
      markedBelow(view.vote?.cards.includes(card) ? "vote" : view.given.includes(card) && "own");
    const cards = tableCards(snapshot, view.table, { dress, ...(view.vote && { onShow }) });
    return stage("wait", words, cards, foot);
  }
  const cards = faceDown(snapshot, view.table.length ? [] : view.given, scene.table_size);
  return stage("wait", words, cards, foot);
}

/** @param {DixitGame} game */
function tell(game, hand) {
  const { snapshot } = game;
  const words = composer(game, () => cards.focusPicked());
  const heading = prompt(game.prompt.title, marked(game.prompt.advice));
  if (!game.prompt.choices.cards.length) {
    return stage("tell", heading, faceDown(snapshot, [], snapshot.scene.hand_size), dock(words));
  }
  const onpick = (card) => {
    cards.mark([[card, "own"]]);
    words.setCard(card);
  };
  const cards = hand({ onpick, onplay: words.focusClue });
  cards.mark([[turnDraft(snapshot).get("card"), "own"]]);
  return stage("tell", heading, cards, dock(words));
}

/** @param {DixitGame} game */
function answer(game, hand) {
  const { characters, view } = game.snapshot;
  /** @param {Answer} answer */
  const option = ({ move, label, hint }) => {
    const words = [h("b", label), h("small", hint)];
    const play = () => game.move(move);
    if (move.type !== "choose") return button("answer", play, words);
    return button("answer faced", play, face(characters, move.giver), h("span", words));
  };
  return stage(view.phase, asked(game), hand(), dock(game.prompt.answers.map(option)));
}

/** Up to `most` cards; one more lets go of the oldest. */
function repicked(picked, card, most, { mayDrop = false } = {}) {
  if (!picked.includes(card)) return [...picked, card].slice(-most);
  return mayDrop ? picked.filter((other) => other !== card) : picked;
}

/**
 * A button that is enabled once there is a move, and an `onplay` for the keyboard.
 * @param {DixitGame} game
 */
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

/** @param {DixitGame} game */
function give(game, hand) {
  const { snapshot } = game;
  const wanted = game.prompt.choices.most;
  const { control, onplay, offer } = confirmer(game, say("pick.give", { count: wanted }));
  const draft = turnDraft(snapshot);
  let picked = draft.get("picked", []);
  const showPicks = () => {
    cards.mark(picked.map((each) => [each, "pick"]));
    game.intend(picked.length ? { type: "give", cards: picked } : null);
    if (picked.length === wanted) offer({ type: "give", cards: picked });
    else offer(null, picked.length ? say("pick.more") : undefined);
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

/** @param {DixitGame} game */
function vote(game) {
  const { snapshot } = game;
  const { view } = snapshot;
  const { choices } = game.prompt;
  const hasToken = choices.red.length > 0;
  const { control, onplay, offer } = confirmer(game, say("pick.vote.none"));
  const draft = turnDraft(snapshot);
  let picked = draft.get("picked", []);
  let red = draft.get("red");

  // The storyteller in Party votes first, then places the token, and may go back to either.
  let placing = false;
  const hold = (token) => {
    placing = token;
    draft.set("placing", token);
    pieces.press(token);
  };
  const kinds = [
    [false, say("cards.mark.vote")],
    [true, say("cards.mark.red"), "token"],
  ];
  const pieces = segments(say("pick.red.which"), kinds, hold);
  hold(draft.get("placing", false));

  let before;
  function onpick(card, how) {
    before = { picked, red, placing };
    if (placing) red = card === red && how?.mayDrop ? null : card;
    else picked = hasToken ? [card] : repicked(picked, card, choices.most, how);
    if (hasToken && !(red && picked.length)) hold(!red);
    showPicks();
  }

  function onundo() {
    ({ picked, red } = before);
    hold(before.placing);
    showPicks();
  }

  function showPicks() {
    draft.set("picked", picked);
    draft.set("red", red);
    game.intend(picked.length || red ? { type: "vote", cards: picked, red } : null);
    cards.mark([...picked.map((each) => [each, "vote"]), [red, "red", "red"]]);
    const numbers = list(picked.map((each) => view.table.indexOf(each) + 1));
    const words = say(picked.includes(red) ? "pick.vote.spoilt" : "pick.vote.some", {
      cards: numbers,
    });
    if (!picked.length) offer(null);
    else if (hasToken && !red) offer(null, say("pick.red.next"));
    else offer({ type: "vote", cards: picked, red }, words);
  }

  const barred = view.table.filter((card) => !choices.cards.includes(card));
  const dress = (card) => markedBelow(view.given.includes(card) && !barred.includes(card) && "own");
  const pickWords = () => say(placing ? "pick.red.here" : "pick.card");
  const handlers = { onpick, onundo, onplay };
  const cards = tableCards(snapshot, view.table, { ...handlers, barred, pickWords, dress });
  showPicks();

  const few = view.hand.slice(0, 3).map((card) => snapshot.pictures[card]);
  const stack = h("span.stack", few.map(thumbnail));
  const peek = button("peek", () => zoom(snapshot, view.hand, 0, { title: HAND }), stack, HAND);
  return stage("vote", asked(game), cards, dock(hasToken ? pieces : peek, control));
}
