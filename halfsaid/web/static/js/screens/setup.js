import { get, lobby } from "../api.js";
import { button, h, icon, put, show } from "../dom.js";
import { startGame } from "../game.js";
import { attempt, patiently, toast } from "../overlays.js";
import { face, pills, siteBar, toggle } from "../parts.js";
import { howToPlay } from "../rulebook.js";
import { capital } from "../words.js";
import { deckChooser } from "./decks.js";
import { gameTile } from "./home.js";

// Each with its label, its hint and whether it is on unless changed.
const SWITCHES = {
  three_player: [
    "Two decoys each",
    "With three players: hands of seven, and five cards on the table.",
    true,
  ],
  lone_finder: [
    "Lone finder",
    "If only one player finds the card, they and the storyteller get 4.",
    false,
  ],
  mime_and_song: ["Mime and song", "A clue may be acted out in emoji, or sung.", false],
  penalty: ["Penalty", "Losing a vote costs a token.", true],
};
const USUAL_LENGTH = { target: 30, rounds: 8 };
const MOST_LENGTH = 1000;

export async function setup(signal, wanted) {
  const [choices, { decks }] = await Promise.all([lobby(), get("decks")]);
  signal.throwIfAborted();
  const { games, usual, characters } = choices;
  // The choices stay with this entry of the history, for Back and for a reload.
  const kept = history.state?.order;
  const order = { bots: usual.bots, deck: [usual.deck].flat(), ...kept };
  if (!choices.line_ups.includes(order.bots)) order.bots = usual.bots;
  const keep = () => signal.aborted || history.replaceState({ order }, "");
  const deck = deckChooser(decks, order, keep);
  const options = h("div.options");
  const guide = h("aside.panel.paper");

  function choose(game) {
    const kind = games[game];
    if (order.rules?.game !== game) {
      order.rules = game === usual.rules.game
        ? { ...usual.rules }
        : { game, players: kind.usual_players };
      order.referees_ties = false;
    }
    const { rules } = order;
    const seating = h("div.options");
    const seat = () => put(seating, firstPlayer(kind, rules, characters), switches(kind, order));
    const resize = (players) => {
      rules.players = players;
      if (rules.first >= players) rules.first = null;
      order.referees_ties &&= kind.can_tie.includes(players);
      seat();
    };
    seat();
    put(
      options,
      pills("Players, with you", kind.players.map((n) => [n, n]), rules.players, resize),
      pills(
        "Bots",
        choices.line_ups.map((name) => [name, capital(name)]),
        order.bots,
        (name) => (order.bots = name),
      ),
      length(kind, rules),
      seating,
      kind.played_with === "pictures" && deck,
    );
    put(guide, h("h2", `How to play ${kind.title}`), howToPlay(game));
  }

  const first = order.rules?.game ?? (Object.hasOwn(games, wanted) ? wanted : usual.rules.game);
  const tile = (game, at) =>
    h(
      "label.tile",
      h(
        "input.unseen",
        { type: "radio", name: "game", checked: game === first, onchange: () => choose(game) },
      ),
      gameTile(choices, game, at),
    );
  async function begin() {
    if (deck.isConnected && !(await patiently("Waiting for your pictures", deck.settled()))) return;
    if (signal.aborted) return;
    const wrong = options.querySelector(".number :invalid");
    if (!wrong) return startGame("games", order);
    wrong.focus();
    toast(`Choose from 1 to ${MOST_LENGTH} ${wrong.parentElement.textContent}.`);
  }

  const start = button("primary large", attempt(begin), icon("play"), "Start the game");
  choose(first);
  show(
    "Set up a game",
    siteBar(),
    h(
      "main.page.wide",
      { onchange: keep, oninput: keep },
      h("h1", "Set up a game"),
      h("div.tiles", { role: "radiogroup", "aria-label": "Game" }, Object.keys(games).map(tile)),
      h("div.setup", h("section.panel", options), h("div.guide", guide, h("div.go", start))),
    ),
  );
}

function firstPlayer(kind, rules, characters) {
  const seats = characters.slice(0, rules.players).map(
    ({ name }, seat) => [seat, [face(characters, seat), name]],
  );
  const [legend, unchosen] = kind.played_with === "pictures"
    ? ["Who tells first", "Anyone"]
    : ["Who starts", "You, or just before you"];
  return pills(
    legend,
    [[null, unchosen], ...seats],
    rules.first ?? null,
    (seat) => (rules.first = seat),
  );
}

function switches(kind, order) {
  const { rules } = order;
  const offered = kind.options.filter(
    (name) => name in SWITCHES && (name !== "three_player" || rules.players === 3),
  );
  const rule = (name) => {
    const [label, hint, usual] = SWITCHES[name];
    return toggle(label, hint, rules[name] ?? usual, (on) => (rules[name] = on));
  };
  const hint = "You settle tied votes, and the bots remember your rulings.";
  return h(
    "fieldset.switches",
    h("legend", "Variants"),
    offered.map(rule),
    kind.can_tie.includes(rules.players) &&
      toggle("I referee ties", hint, order.referees_ties, (on) => (order.referees_ties = on)),
  );
}

function length(kind, rules) {
  const number = (name, label) => {
    const oninput = ({ target }) => (rules[name] = Number(target.value));
    const limits = { type: "number", required: true, min: 1, max: MOST_LENGTH };
    return h("label.number", h("input", { ...limits, value: rules[name], oninput }), label);
  };
  if (kind.options.includes("laps")) {
    const laps = [...new Set([1, 2, 3, rules.laps ?? 1])].map(
      (n) => [n, ["Once", "Twice"][n - 1] ?? `${n} times`],
    );
    return pills("Everyone tells", laps, rules.laps ?? 1, (n) => (rules.laps = n));
  }
  if (!kind.options.includes("rounds")) return null;
  const amounts = h("div.amounts");
  const ask = () =>
    put(
      amounts,
      rules.target != null && number("target", "points"),
      rules.rounds != null && number("rounds", "rounds"),
    );
  const end = (by) => {
    Object.assign(rules, { target: null, rounds: null }, by && { [by]: USUAL_LENGTH[by] });
    ask();
  };
  const ends = [
    [null, "By the book"],
    ["target", "At a score"],
    ["rounds", "After so many rounds"],
  ];
  const group = pills(
    "The game ends",
    ends,
    Object.keys(USUAL_LENGTH).find((name) => rules[name] != null) ?? null,
    end,
  );
  group.lastChild.append(ask());
  return group;
}
