// What the person is asked in each phase of Ultimate Dibs.

import { get, post } from "../api.js";
import { button, h, icon, marked, put } from "../dom.js";
import { draft, placeOf, turnDraft } from "../drafts.js";
import { attempt, patiently } from "../overlays.js";
import { dots } from "../parts.js";
import { capital, quoted } from "../words.js";
import { countdown } from "./countdown.js";

const ask = ({ title, advice }, claim) =>
  [h("h1", title), claim, advice.join("") !== "" && h("p.advice", marked(advice))];
const actions = (...controls) => h("div.actions", controls);
// Not as a sentence, since a thing may be plural or lack its article.
const claimed = ({ thing, board }, space) =>
  [h("b", capital(thing)), ": ", space === null ? "…" : quoted(board[space].category)];

/** The coach's figures, which are kept for as long as the turn lasts. */
export const coached = (snapshot) => draft(`${placeOf(snapshot)} coach`, snapshot.view.turn);

export function turn(game, board) {
  const { snapshot, prompt } = game;
  const { view, guide, scene } = snapshot;
  if (!prompt) return [h("h1.waiting", scene.waiting, dots()), game.trouble];
  const special = { name, call, penalty, defend }[view.phase];
  if (special) return special(game, board);

  // The answer that takes things forward stands last.
  const [first, last] = view.phase === "press" ? prompt.answers : prompt.answers.toReversed();
  const answer = (look, { move, label }) =>
    button(look, () => game.move(move), move.lock === true && icon("lock"), label);
  return [
    ask(prompt, h("span.claim", claimed(view, view.call.space))),
    actions(answer("", first), answer("primary", last)),
    guide?.passes_in && countdown(game, guide.passes_in, () => game.move(last.move)),
  ];
}

function form(submit, ...parts) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, parts);
}

const hints = (game) => patiently("The coach is thinking", get(`${game.path}/hints`));

/** What is typed in it outlasts a reload. */
function keptField(game, name, label, placeholder) {
  const kept = turnDraft(game.snapshot);
  const field = h(
    "input",
    {
      type: "text",
      "aria-label": label,
      placeholder,
      autocomplete: "off",
      value: kept.get(name, ""),
      oninput: () => kept.set(name, field.value),
    },
  );
  return field;
}

const hasKeyboard = () => matchMedia("(pointer: fine)").matches;

function name(game) {
  const field = keptField(game, "thing", "Your thing", "A teapot, a tiger, a trampoline…");
  // A capital marks a name, so a phone must not add one.
  field.autocapitalize = "none";
  if (hasKeyboard()) field.dataset.start = "";
  const ideas = h("div.ideas", { role: "status" });
  const submit = h("button.button.primary", { type: "submit" }, "Name it");
  // The thing that the person has been warned of. To send it again is to keep it.
  let doubted = null;
  const retype = (thing = field.value) => {
    field.value = thing;
    field.dispatchEvent(new Event("input"));
    field.focus();
  };
  field.addEventListener("input", () => {
    if (doubted !== null) put(ideas);
    doubted = null;
    put(submit, "Name it");
  });
  const suggest = attempt(async () => {
    const { things } = await hints(game);
    retype();
    put(ideas, things.map((thing) => button("", () => retype(thing), thing)));
  });
  const check = attempt(async () => {
    const thing = field.value.trim();
    const { warning } = thing === doubted
      ? {}
      : await patiently("The bots are looking it up", post(`${game.path}/naming`, { thing }));
    if (thing !== field.value.trim()) return;
    if (!warning) return game.move({ type: "name", thing });
    doubted = thing;
    const again = button("", () => (retype(), field.select()), "Type again");
    put(ideas, h("p.doubt", warning), again);
    put(submit, "Keep it");
  });
  return form(
    check,
    ask(game.prompt),
    h("div.field", field),
    ideas,
    actions(
      game.mayBeCoached && button("", suggest, icon("bulb"), "Ideas"),
      button("", () => game.move({ type: "stop" }), "Pass"),
      submit,
    ),
  );
}

function call(game, board) {
  const { snapshot } = game;
  const { view } = snapshot;
  const kept = turnDraft(snapshot);
  let space = kept.get("space");
  const claim = h("span.claim", claimed(view, space));
  const field = keptField(game, "reason", "Your reason", "Because… (a true reason can sway them)");
  const submit = h("button.button.primary", { type: "submit", disabled: space === null }, "Dibs!");
  board.offer(game.prompt.choices.spaces, space, (at) => {
    kept.set("space", (space = at));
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
    () => space !== null && game.move({ type: "call", space, reason: field.value.trim() }),
    ask(game.prompt, claim),
    h("div.field", field),
    actions(
      game.mayBeCoached && button("", coach, icon("bulb"), "Coach"),
      button("", () => game.move({ type: "stop" }), "End my turn"),
      submit,
    ),
  );
}

function defend(game) {
  const { view } = game.snapshot;
  const [stand, withdraw] = game.prompt.answers;
  const field = keptField(game, "reason", "Add to your reason", "Add to your reason, if you like");
  const insist = () => {
    const reason = field.value.trim();
    game.move(reason ? { ...stand.move, reason } : stand.move);
  };
  return form(
    insist,
    ask(game.prompt, h("span.claim", claimed(view, view.call.space))),
    h("div.field", field),
    actions(
      button("", () => game.move(withdraw.move), withdraw.label),
      h("button.button.primary", { type: "submit" }, stand.label),
    ),
  );
}

function penalty(game, board) {
  let space = null;
  const confirm = button("primary", () => game.move({ type: "remove", space }), "Take this token");
  confirm.disabled = true;
  board.offer(game.prompt.choices.spaces, space, (at) => {
    space = at;
    confirm.disabled = false;
    confirm.focus();
  });
  return [ask(game.prompt), actions(confirm)];
}
