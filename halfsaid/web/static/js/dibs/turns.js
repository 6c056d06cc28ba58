// What the person is asked in each phase of Ultimate Dibs.

import { get, post } from "../api.js";
import { hasKeyboard } from "../clicks-and-keys.js";
import { actions, button, form, submitButton, textField } from "../controls.js";
import { h, icon, marked, put } from "../dom.js";
import { draft, placeOf, turnDraft } from "../drafts.js";
import { languageCheck } from "../other-language.js";
import { attempt, patiently } from "../overlays.js";
import { dots } from "../parts.js";
import { capital, entry, quoted, say } from "../words.js";
import { countdown } from "./countdown.js";
import { hurryButton, keepHurrying, stopHurrying } from "./hurry.js";

/** @import { Answer, DibsView, Move, Prompt } from "../reply.js" */
/** @import { DibsGame, DibsReply } from "../types.js" */

/** @param {Prompt} prompt */
const ask = ({ title, advice }, claim) => [
  h("h1", title),
  claim,
  advice.join("") !== "" && h("p.advice", marked(advice)),
];
// Not as a sentence, since a thing may be plural or lack its article.
/**
 * @param {DibsView} view
 * @param {number | null} space
 */
const claimed = ({ thing, board }, space) => [
  h("b.thing", capital(thing)),
  ": ",
  h("span", space === null ? "…" : quoted(board[space].category)),
];

/**
 * The coach's figures, which are kept for as long as the turn lasts.
 * @param {DibsReply} snapshot
 */
export const coached = (snapshot) => draft(`${placeOf(snapshot)} coach`, snapshot.view.turn);

/** @param {DibsGame} game */
export function turn(game, board) {
  const { snapshot, prompt } = game;
  const { view, guide, scene } = snapshot;
  if (!prompt) {
    if (!game.trouble) keepHurrying(game);
    return [h("h1.waiting", scene.waiting, dots()), game.trouble || hurryButton(game)];
  }
  const special = { name, call, penalty, defend }[view.phase];
  if (special) return special(game, board);

  // The answer that takes things forward stands last.
  const [first, last] = view.phase === "press" ? prompt.answers : prompt.answers.toReversed();
  const isJudging = ["ballot", "verdict"].includes(view.phase);
  const reason = isJudging && view.call.reason && h("p.reason", quoted(view.call.reason));
  /**
   * @param {string} look
   * @param {Answer} answer
   */
  const answer = (look, { move, label }) =>
    button(look, () => game.move(move), move.type === "lock" && move.lock && icon("lock"), label);
  return [
    ask(prompt, [h("span.claim", claimed(view, view.call.space)), reason]),
    actions(answer("", first), answer("primary", last)),
    guide?.passes_in && countdown(game, guide.passes_in, () => game.move(last.move)),
  ];
}

/** @param {DibsGame} game */
const hints = (game) => patiently(say("coach.thinking"), get(`${game.path}/hints`));

/**
 * Ask the coach, give up the turn, or `submit`.
 * @param {DibsGame} game
 */
function choices(game, coach, coachLabel, stopLabel, submit) {
  const [stop] = game.prompt.choices.moves;
  return actions(
    game.mayBeCoached && button("", coach, icon("bulb"), coachLabel),
    button("", () => game.move(stop), stopLabel),
    submit,
  );
}

/**
 * What is typed in it outlasts a reload.
 * @param {DibsGame} game
 */
function keptField(game, name, key = name) {
  const kept = turnDraft(game.snapshot);
  const { label, example } = entry(`desk.${key}`);
  const oninput = ({ target }) => kept.set(name, target.value);
  return textField(label, { placeholder: example, value: kept.get(name, ""), oninput });
}

/** @param {DibsGame} game */
function name(game) {
  stopHurrying(game);
  const words = entry("desk.name");
  const field = keptField(game, "thing");
  // A capital marks a name, so a phone must not add one.
  field.autocapitalize = "none";
  if (hasKeyboard()) field.dataset.start = "";
  const ideas = h("div.ideas.wrapping", { role: "status" });
  const submit = submitButton(words.send);
  // The thing that the person has been warned of, and the move that sending it again makes.
  let doubted = null;
  const language = languageCheck(game);
  const retype = (thing = field.value) => {
    field.value = thing;
    field.dispatchEvent(new Event("input"));
    field.focus();
  };
  const intend = () =>
    game.intend(field.value.trim() ? { type: "name", thing: field.value.trim() } : null);
  intend();
  field.addEventListener("input", () => {
    if (doubted !== null) put(ideas);
    doubted = null;
    put(submit, words.send);
    language.typed(field.value.trim());
    intend();
  });
  const suggest = attempt(async () => {
    const { things } = await hints(game);
    retype();
    put(
      ideas,
      things.map((thing) => button("", () => retype(thing), thing)),
    );
  });
  const check = attempt(async () => {
    const thing = field.value.trim();
    if (thing === doubted?.thing) return game.move(doubted.move);
    const asked = post(`${game.path}/naming`, { thing });
    const naming = await patiently(say("desk.doubt.checking"), asked);
    const { warning, taken_as: meant } = naming;
    // "Elefant" is more likely misspelt than German, so the language comes up only if it is kept.
    if (!(naming.is_slip || (await language.mayPlay(thing)))) return;
    if (thing !== field.value.trim()) return;
    if (!warning) return game.move({ type: "name", thing });
    doubted = { thing, move: { type: "name", thing: meant } };
    const startOver = () => {
      retype();
      field.select();
    };
    const keep = attempt(async () => {
      if (await language.mayPlay(thing)) await game.move({ type: "name", thing, as_typed: true });
    });
    const isCorrected = meant !== thing;
    const other = isCorrected
      ? button("", keep, say("desk.doubt.keep"))
      : button("", startOver, say("desk.doubt.again"));
    put(ideas, h("p.doubt", warning), other);
    put(submit, isCorrected ? say("desk.doubt.meant") : say("desk.doubt.keep"));
  });
  const controls = choices(game, suggest, words.ideas, words.stop, submit);
  return form("", check, ask(game.prompt), h("div.field.row.ivory", field), ideas, controls);
}

/** @param {DibsGame} game */
function call(game, board) {
  const { snapshot } = game;
  const { view } = snapshot;
  const kept = turnDraft(snapshot);
  let space = kept.get("space");
  const claim = h("span.claim", claimed(view, space));
  const field = keptField(game, "reason");
  const submit = submitButton(say("desk.call.send"), { disabled: space === null });
  /** @returns {Move | null} */
  const move = () => (space === null ? null : { type: "call", space, reason: field.value.trim() });
  game.intend(move());
  field.addEventListener("input", () => game.intend(move()));
  board.offer(game.prompt.choices.spaces, space, (at) => {
    space = at;
    kept.set("space", space);
    game.intend(move());
    put(claim, claimed(view, at));
    submit.disabled = false;
    if (hasKeyboard()) field.focus();
  });
  const coach = attempt(async () => {
    const { chances } = await hints(game);
    coached(snapshot).set("chances", chances);
    board.showOdds(chances);
  });
  return form(
    "",
    () => space !== null && game.move(move()),
    ask(game.prompt, claim),
    h("div.field.row.ivory", field),
    choices(game, coach, say("coach.name"), say("desk.call.stop"), submit),
  );
}

/** @param {DibsGame} game */
function defend(game) {
  const { view } = game.snapshot;
  const [stand, withdraw] = game.prompt.answers;
  const field = keptField(game, "reason", "more");
  /** @returns {Move} */
  const move = () => ({ type: "insist", reason: field.value.trim() });
  const insist = () => game.move(move());
  if (field.value) game.intend(move());
  field.addEventListener("input", () => game.intend(move()));
  return form(
    "",
    insist,
    ask(game.prompt, h("span.claim", claimed(view, view.call.space))),
    h("div.field.row.ivory", field),
    actions(
      button("", () => game.move(withdraw.move), withdraw.label),
      submitButton(stand.label),
    ),
  );
}

/** @param {DibsGame} game */
function penalty(game, board) {
  const kept = turnDraft(game.snapshot);
  let space = kept.get("space");
  const confirm = button("primary", () => game.move({ type: "remove", space }), say("desk.remove"));
  confirm.disabled = space === null;
  if (space !== null) game.intend({ type: "remove", space });
  board.offer(game.prompt.choices.spaces, space, (at) => {
    space = at;
    kept.set("space", space);
    game.intend({ type: "remove", space });
    confirm.disabled = false;
    confirm.focus();
  });
  return [ask(game.prompt), actions(confirm)];
}
