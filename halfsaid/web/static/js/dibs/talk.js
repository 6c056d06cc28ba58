// The calls, reasons, challenges and votes of a game, as a conversation.

import { h, icon } from "../dom.js";
import { face } from "../parts.js";
import { capital, percent, quoted, who } from "../words.js";
import { TEAMS, token } from "./board.js";

const SAYINGS = {
  pass: ["I pass."],
  stop: ["That will do.", "I’ll stop there.", "Enough for now."],
  accept: ["Fair enough.", "I’ll allow it.", "No argument here.", "True."],
  challenge: [
    "That’s a stretch. I challenge!",
    "Surely not. Challenge!",
    "I’m not convinced. Challenge!",
  ],
  insist: ["I stand by it."],
  withdraw: ["All right, I take it back."],
  concede: ["Oh, go on then."],
  press: ["Then let’s vote."],
};
// Before words of the speaker's own.
const PLAINLY = {
  accept: "I’ll allow it. ",
  challenge: "Challenge! ",
  insist: "I stand by it. ",
  concede: "I’ll let it stand. ",
  press: "Let’s vote. ",
};
const CHANGES = { place: "take", flip: "steal", keep: "keep", lock: "lock" };

export function conversation() {
  const log = h("div.talk", { role: "region", "aria-label": "The conversation", tabindex: 0 });
  // One for each event so far.
  const lines = [];

  log.toEnd = () => (log.scrollTop = log.scrollHeight);
  new ResizeObserver(log.toEnd).observe(log);

  /** Catch up with the game, forwards or back. Returns the new lines as text. */
  log.follow = (sight) => {
    const { history } = sight.view;
    for (const line of lines.splice(history.length)) line.remove();
    const fresh = history.slice(lines.length).map(
      (event, at) => render(sight, event, lines.length + at),
    );
    lines.push(...fresh);
    log.append(...fresh);
    addBeliefs(sight, lines);
    return fresh.slice(-3).map((line) => line.innerText).join(" ");
  };
  return log;
}

function render(sight, event, index) {
  const { kind, actor, thing, category } = event;
  const team = actor % 2;
  const say = (...words) =>
    h(
      "div.said",
      { class: TEAMS[team].sign },
      face(sight.characters, actor),
      h("p.bubble", h("small", capital(who(sight, actor)), " "), words),
    );
  const fact = (...words) => h("p.fact", words);
  const opening = (kind === "name" || kind === "pass") && h("p.turn", `Turn ${event.turn}`);

  let line;
  if (kind === "name") line = say("My thing: ", h("b.thing", thing));
  else if (kind === "call") line = say(
    "Dibs on ",
    h("b", quoted(category)),
    "! ",
    event.reason && h("i", event.reason),
  );
  else if (kind in CHANGES) line = fact(
    token(team, kind === "lock"),
    h("span", `The ${TEAMS[team].name} ${CHANGES[kind]} `, h("b", quoted(category))),
  );
  else if (kind === "remove") line = fact(
    token(1 - team),
    h(
      "span",
      `Penalty: the ${TEAMS[1 - team].name} lose a token`,
      category && [" from ", h("b", quoted(category))],
    ),
  );
  else if (kind === "verdict") line = fact(
    icon("scales"),
    h("span", "The referee ", h("b", event.upheld ? "upholds the call" : "throws the call out")),
  );
  else if (kind === "vote") line = tally(sight, event);
  else if (event.reason) line = say(PLAINLY[kind], h("i", event.reason));
  else line = say(SAYINGS[kind][index % SAYINGS[kind].length]);
  return h("div.line", { class: kind }, opening, line);
}

function tally(sight, { ballots, upheld }) {
  const side = (label, cast) => {
    const seats = ballots.flatMap((ballot, seat) => (ballot === cast ? [seat] : []));
    return h(
      "div",
      h("small", `${label}: ${seats.length}`),
      h("span.faces", seats.map((seat) => face(sight.characters, seat, { named: true }))),
    );
  };
  return h(
    "div.tally",
    side("It fits", true),
    h("b", upheld === null ? "A tie" : upheld ? "Upheld" : "Thrown out"),
    side("A stretch", false),
  );
}

/** Once a turn is over, a bot owns up to how sure it was of each call. */
function addBeliefs(sight, lines) {
  const calls = sight.thoughts.filter(
    ({ move, note }) => move.type === "call" && Number.isFinite(note.belief),
  );
  const beliefs = new Map(
    calls.map(({ round, move, note }) => [`${round} ${move.space}`, note.belief]),
  );
  sight.view.history.forEach(({ kind, turn, space }, at) => {
    const belief = kind === "call" ? beliefs.get(`${turn} ${space}`) : undefined;
    if (belief === undefined || lines[at].querySelector(".belief")) return;
    lines[at].querySelector(".bubble").append(h("small.belief", `Was ${percent(belief)} sure`));
  });
}
