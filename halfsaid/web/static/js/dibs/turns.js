// What the person is asked in each phase of Ultimate Dibs.

import { get } from "../api.js";
import { button, h, icon, put } from "../dom.js";
import { attempt, patiently } from "../overlays.js";
import { dots } from "../parts.js";
import { capital, quoted, who } from "../words.js";

const ask = (title, advice) => [h("h1", title), h("p.advice", advice)];
const actions = (...controls) => h("div.actions", controls);
// Not as a sentence, since a thing may be plural or lack its article.
const claimed = ({ thing, board }, space) =>
  [h("b", capital(thing)), ": ", space === null ? "…" : quoted(board[space].category)];

export function turn(game, board) {
  const { sight } = game;
  const { view } = sight;
  if (sight.bots_due) return waiting(game);
  if (view.phase === "name") return name(game);
  if (view.phase === "call") return call(game, board);
  if (view.phase === "penalty") return penalty(game, board);

  const answer = (look, label, move) => button(look, () => game.move(move), label);
  const claim = h("span.claim", claimed(view, view.call.space));
  const caller = who(sight, view.representative);
  const risk = view.rules.penalty && view.board.some(({ team, locked }) => team === 0 && !locked)
    ? " and a token"
    : "";
  const ballots = [
    answer("", "It’s a stretch", { type: "ballot", upheld: false }),
    answer("primary", "It fits", { type: "ballot", upheld: true }),
  ];
  const [title, advice, ...answers] = {
    answer: [
      `${caller} calls dibs. Does it fit?`,
      "",
      answer("", "Challenge", { type: "challenge" }),
      answer("primary", "Accept", { type: "accept" }),
    ],
    defend: [
      `${who(sight, view.challenger)} challenges you`,
      `Withdraw, and your turn just ends. Lose a vote, and it costs the turn${risk}.`,
      answer("", "Withdraw", { type: "withdraw" }),
      answer("primary", "Stand by it", { type: "insist" }),
    ],
    press: [
      `${caller} stands by it`,
      "",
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
  return [h("h1", title), claim, advice && h("p.advice", advice), actions(answers)].filter(Boolean);
}

function waiting(game) {
  const { sight } = game;
  const { phase, due } = sight.view;
  const actor = due.find((each) => each !== 0);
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

function name(game) {
  const field = h(
    "input",
    {
      type: "text",
      "aria-label": "Your thing",
      placeholder: "A teapot, a tiger, a trampoline…",
      autocomplete: "off",
    },
  );
  if (matchMedia("(pointer: fine)").matches) field.dataset.start = "";
  const ideas = h("div.ideas", { role: "status" });
  const take = (thing) => {
    field.value = thing;
    field.focus();
  };
  const suggest = attempt(
    async () => put(
      ideas,
      (await hints(game)).things.map((thing) => button("", () => take(thing), thing)),
    ),
  );
  return form(
    () => game.move({ type: "name", thing: field.value.trim() }),
    ask("Your turn: name a thing", "Think of one thing that fits several spaces."),
    h("div.field", field),
    ideas,
    actions(
      button("", suggest, icon("bulb"), "Ideas"),
      button("", () => game.move({ type: "stop" }), "Pass"),
      h("button.button.primary", { type: "submit" }, "Name it"),
    ),
  );
}

function call(game, board) {
  const { view } = game.sight;
  let space = null;
  const claim = h("span.claim", claimed(view, null));
  const field = h(
    "input",
    {
      type: "text",
      "aria-label": "Your reason",
      placeholder: "Because… (if you like)",
      autocomplete: "off",
    },
  );
  const submit = h("button.button.primary", { type: "submit", disabled: true }, "Dibs!");
  board.offer(
    ({ category, locked }) => category !== null && !locked,
    (at) => {
      space = at;
      put(claim, claimed(view, at));
      submit.disabled = false;
      if (matchMedia("(pointer: fine)").matches) field.focus();
    },
  );
  return form(
    () => space !== null && game.move({ type: "call", space, reason: field.value.trim() }),
    h("h1", "Pick a space that it fits"),
    claim,
    h("div.field", field),
    actions(
      button(
        "",
        attempt(async () => board.showOdds((await hints(game)).chances)),
        icon("bulb"),
        "Coach",
      ),
      button("", () => game.move({ type: "stop" }), "End my turn"),
      submit,
    ),
  );
}

function penalty(game, board) {
  let space = null;
  const confirm = button("primary", () => game.move({ type: "remove", space }), "Take this token");
  confirm.disabled = true;
  board.offer(
    ({ team, locked }) => team === 1 && !locked,
    (at) => {
      space = at;
      confirm.disabled = false;
      confirm.focus();
    },
  );
  return [
    ask("You won the challenge", "Pick one of the Moons’ tokens to take off the board."),
    actions(confirm),
  ];
}
