// What the person is asked in each phase of Ultimate Dibs.

import { get, post } from "../api.js";
import { button, h, icon, put } from "../dom.js";
import { draft, turnDraft } from "../drafts.js";
import { attempt, patiently } from "../overlays.js";
import { dots } from "../parts.js";
import { capital, quoted, who } from "../words.js";
import { TEAMS } from "./board.js";
import { countdown } from "./countdown.js";

const ask = (title, advice) => [h("h1", title), h("p.advice", advice)];
const actions = (...controls) => h("div.actions", controls);
// Not as a sentence, since a thing may be plural or lack its article.
const claimed = ({ thing, board }, space) =>
  [h("b", capital(thing)), ": ", space === null ? "…" : quoted(board[space].category)];

/** The coach's figures, which are kept for as long as the turn lasts. */
export const coached = ({ id, view }) => draft(`${id} coach`, view.turn);

export function turn(game, board) {
  const { sight } = game;
  const { view, guide } = sight;
  if (sight.bots_due) return waiting(game);
  if (view.phase === "name") return name(game);
  if (view.phase === "call") return call(game, board);
  if (view.phase === "penalty") return penalty(game, board);
  if (view.phase === "defend") return defend(game);

  const answer = (look, label, move) => button(look, () => game.move(move), label);
  const claim = h("span.claim", claimed(view, view.call.space));
  const caller = who(sight, view.representative);
  const ballots = [
    answer("", "It’s a stretch", { type: "ballot", upheld: false }),
    answer("primary", "It fits", { type: "ballot", upheld: true }),
  ];
  const [title, advice, ...answers] = {
    answer: [
      `${caller} calls dibs. Does it fit?`,
      guide.stake,
      answer("", "Challenge", { type: "challenge" }),
      answer("primary", "Accept", { type: "accept" }),
    ],
    press: [
      `${caller} stands by it`,
      guide.stake,
      answer("", "Let it stand", { type: "accept" }),
      answer("primary", "Put it to the vote", { type: "challenge" }),
    ],
    ballot: ["Everyone votes", "Say what you honestly think.", ...ballots],
    verdict: ["A tie. You are the referee", "The bots will remember your ruling.", ...ballots],
    lock: [
      "Lock this space?",
      "You hold it already. Locked, it is yours for good and counts towards a line.",
      answer("", "Leave it open", { type: "lock", lock: false }),
      answer("primary", [icon("lock"), "Lock it"], { type: "lock", lock: true }),
    ],
  }[view.phase];
  return [
    h("h1", title),
    claim,
    advice && h("p.advice", advice),
    actions(answers),
    guide.passes_in && countdown(game, guide.passes_in, () => game.move({ type: "accept" })),
  ].filter(Boolean);
}

function waiting(game) {
  const { sight } = game;
  const { phase, due } = sight.view;
  const actor = due.find((each) => each !== sight.view.seat);
  const doing = {
    name: "is thinking of a thing",
    call: "is eyeing the board",
    penalty: "is choosing a token",
  }[phase] ?? "is weighing it up";
  const title = phase === "ballot"
    ? "The votes are coming in"
    : `${phase === "verdict" ? "The referee" : who(sight, actor)} ${doing}`;
  return [
    h("h1.waiting", title, dots()),
    game.trouble,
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
  const kept = turnDraft(game.sight);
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
    ask("Your turn: name a thing", "Think of one thing that fits several spaces."),
    h("div.field", field),
    ideas,
    actions(
      button("", suggest, icon("bulb"), "Ideas"),
      button("", () => game.move({ type: "stop" }), "Pass"),
      submit,
    ),
  );
}

function call(game, board) {
  const { sight } = game;
  const { view, guide } = sight;
  const kept = turnDraft(sight);
  let space = kept.get("space");
  const claim = h("span.claim", claimed(view, space));
  const field = keptField(game, "reason", "Your reason", "Because… (a true reason can sway them)");
  const submit = h("button.button.primary", { type: "submit", disabled: space === null }, "Dibs!");
  board.offer(guide.callable_spaces, space, (at) => {
    kept.set("space", (space = at));
    put(claim, claimed(view, at));
    submit.disabled = false;
    if (hasKeyboard()) field.focus();
  });
  const coach = attempt(async () => {
    const { chances } = await hints(game);
    coached(sight).set("chances", chances);
    board.showOdds(chances);
  });
  return form(
    () => space !== null && game.move({ type: "call", space, reason: field.value.trim() }),
    h("h1", "Pick a space that it fits"),
    claim,
    h("div.field", field),
    actions(
      button("", coach, icon("bulb"), "Coach"),
      button("", () => game.move({ type: "stop" }), "End my turn"),
      submit,
    ),
  );
}

function defend(game) {
  const { sight } = game;
  const { view, guide } = sight;
  const field = keptField(game, "reason", "Add to your reason", "Add to your reason, if you like");
  const insist = () => {
    const reason = field.value.trim();
    game.move(reason ? { type: "insist", reason } : { type: "insist" });
  };
  const risk = guide.risks_token ? " and a token" : "";
  return form(
    insist,
    h("h1", `${who(sight, view.challenger)} challenges you`),
    h("span.claim", claimed(view, view.call.space)),
    h("p.advice", `Withdrawing ends the turn. A lost vote costs the turn${risk}.`),
    h("div.field", field),
    actions(
      button("", () => game.move({ type: "withdraw" }), "Withdraw"),
      h("button.button.primary", { type: "submit" }, "Stand by it"),
    ),
  );
}

function penalty(game, board) {
  const { guide } = game.sight;
  let space = null;
  const confirm = button("primary", () => game.move({ type: "remove", space }), "Take this token");
  confirm.disabled = true;
  board.offer(guide.removable_spaces, space, (at) => {
    space = at;
    confirm.disabled = false;
    confirm.focus();
  });
  const theirs = TEAMS[1 - guide.team].name;
  return [
    ask("You won the challenge", `Pick one of the ${theirs}’ tokens to take off the board.`),
    actions(confirm),
  ];
}
