// The screen that sets up a game: which one, its players, bots, length, variants and deck.

import { get, lobby, post } from "../api.js";
import { button, pills, radio, toggle } from "../controls.js";
import { h, icon, put, show } from "../dom.js";
import { startGame } from "../game.js";
import { attempt, patiently, toast } from "../overlays.js";
import { face, siteBar } from "../parts.js";
import { howToPlay } from "../rulebook.js";
import { capital, entry, languageName, say } from "../words.js";
import { deckChooser } from "./decks.js";
import { gameTile } from "./home.js";
import { keepChoices, recallChoices } from "./setup-choices.js";

const USUAL_LENGTH = { target: 30, rounds: 8 };
const MOST_LENGTH = 1000;

/** The same screen, for the table of the game `id`, whose guests will follow. */
export async function nextGame(signal, wanted, id) {
  const { characters, friends } = await get(`games/${id}`);
  const people = friends?.seats.filter(({ kind }) => ["host", "guest"].includes(kind)).length;
  return setup(signal, wanted, id, friends && { characters, people });
}

/** `like` is the id of a game whose choices are to be offered again. */
export async function setup(signal, wanted, like, table) {
  const [offer, { decks, last_played }] = await Promise.all([lobby(), get("decks")]);
  signal.throwIfAborted();
  const { games, usual } = offer;
  const characters = offer.characters.map((each, seat) => table?.characters[seat] ?? each);
  const sizes = (game) => games[game].players.filter((n) => n >= (table?.people ?? 1));
  const known = Object.hasOwn(games, wanted) ? wanted : null;
  const choices = await recallChoices(offer, last_played, known, like);
  signal.throwIfAborted();
  const current = () => choices.byGame[choices.game];
  const options = h("div.options");
  const guide = h("aside.panel.paper");
  const shortfall = h("p.warning.shortfall", { role: "status" });
  // The rules that the guide shows, and the cards that they need.
  let explained;
  let needed = 0;
  let cards;
  const deck = deckChooser(signal, decks, choices, (count) => {
    cards = count;
    if (options.isConnected) changed();
  });

  function checkSize() {
    const { title, uses_deck } = games[choices.game];
    const key = choices.deck.length > 1 ? "setup.too_few.decks" : "setup.too_few.deck";
    const { players } = current().rules;
    put(
      shortfall,
      uses_deck && cards < needed && say(key, { title, players, count: needed, has: cards }),
    );
  }

  function choose(game) {
    const kind = games[game];
    choices.game = game;
    choices.byGame[game] ??= {
      rules: game === usual.rules.game ? { ...usual.rules } : { game, players: kind.usual_players },
      referees_ties: false,
    };
    const order = choices.byGame[game];
    const { rules } = order;
    const seating = h("div.options");
    const seat = () => put(seating, firstPlayer(kind, rules, characters), switches(kind, order));
    const resize = (players) => {
      rules.players = players;
      if (rules.first >= players) rules.first = null;
      order.referees_ties &&= kind.can_tie.includes(players);
      seat();
    };
    resize(Math.max(rules.players, sizes(game)[0] ?? 0));
    put(
      options,
      pills(
        say("setup.players"),
        sizes(game).map((n) => [n, n]),
        rules.players,
        resize,
      ),
      strengths(kind, offer.line_ups, choices),
      languages(offer, choices),
      length(kind, rules),
      seating,
      kind.uses_deck && deck,
    );
  }

  async function explain() {
    const { rules } = current();
    const asked = JSON.stringify(rules);
    if (asked !== explained && !options.querySelector(".number :invalid")) {
      explained = asked;
      const help = await post("help", rules);
      if (asked !== explained) return;
      put(guide, h("h2", help.title), howToPlay(help));
      needed = help.cards_needed;
    }
    checkSize();
  }

  function changed() {
    if (signal.aborted) return;
    keepChoices();
    attempt(explain)();
  }

  function tile(game, at) {
    const disabled = !sizes(game).length;
    const why = disabled && say("friends.next.too_many", { count: table.people });
    const choice = radio("game", game === choices.game, () => choose(game), { disabled });
    return h("label.tile.row", { title: why }, choice, gameTile(offer, game, at));
  }

  async function begin(more) {
    if (deck.isConnected && !(await patiently(say("setup.waiting"), deck.settled()))) return;
    if (signal.aborted) return;
    const wrong = options.querySelector(".number :invalid");
    const order = {
      ...current(),
      bots: choices.bots,
      deck: choices.deck,
      language: choices.language,
      ...more,
    };
    const route = table ? `games/${like}/rematch` : "games";
    if (!wrong) return startGame(signal, route, order, { following: Boolean(table) });
    wrong.focus();
    toast(outOfRange(wrong));
  }

  const go = attempt(begin);
  const start = button("primary large", () => go(), icon("play"), say("setup.start"));
  // Every other seat is offered. Bots take those that are left when the host starts.
  const everyone = () => ({ guests: current().rules.players - 1, waits_for_host: true });
  const invite = table
    ? button("large", () => go({ waits_for_host: true }), icon("swap"), say("friends.next.arrange"))
    : button("large", () => go(everyone()), icon("people"), say("setup.invite"));
  const title = say(table ? "friends.next.title" : "setup.title");
  choose(choices.game);
  await explain();
  signal.throwIfAborted();
  show(
    title,
    siteBar(),
    h(
      "main.page.wide",
      { onchange: changed, oninput: changed },
      h("h1", title),
      h(
        "div.tiles",
        { role: "radiogroup", "aria-label": say("setup.game") },
        Object.keys(games).map(tile),
      ),
      h(
        "div.setup",
        h("section.panel", options),
        h("div.guide", guide, h("div.go", shortfall, start, invite)),
      ),
    ),
  );
  changed();
}

function firstPlayer(kind, rules, characters) {
  const seats = characters
    .slice(0, rules.players)
    .map(({ name }, seat) => [seat, [face(characters, seat), name]]);
  return pills(
    kind.terms.first,
    [[null, kind.terms.anyone], ...seats],
    rules.first ?? null,
    (seat) => (rules.first = seat),
  );
}

function switches(kind, order) {
  const { rules } = order;
  const offered = Object.entries(kind.variants).filter(
    ([, { changes, players }]) => changes !== "length" && [null, rules.players].includes(players),
  );
  const rule = ([name, { label, help, default: usual }]) =>
    typeof usual === "boolean"
      ? toggle(label, help, rules[name] ?? usual, (on) => (rules[name] = on))
      : number(rules, name, label, usual);
  const referee = entry("setup.referee");
  return h(
    "fieldset.switches",
    h("legend", say("setup.variants")),
    offered.map(rule),
    kind.can_tie.includes(rules.players) &&
      toggle(referee.label, referee.help, order.referees_ties, (on) => (order.referees_ties = on)),
  );
}

function number(rules, name, label, usual) {
  const oninput = ({ target }) => (rules[name] = target.value ? Number(target.value) : usual);
  const limits = { name, type: "number", required: usual !== null, min: 1, max: MOST_LENGTH };
  return h("label.number", h("input", { ...limits, value: rules[name] ?? usual, oninput }), label);
}

function outOfRange({ name, parentElement }) {
  const which = Object.hasOwn(USUAL_LENGTH, name) ? name : "variant";
  return say(`setup.out_of_range.${which}`, {
    count: MOST_LENGTH,
    label: parentElement.textContent,
  });
}

function strengths(kind, names, choices) {
  const [labels, words] = [entry("setup.strength"), entry("strength")];
  const hint = h("p.quiet.strength", { role: "status" });
  const choose = (name) => {
    choices.bots = name;
    const isKnown = kind.uses_deck && Object.hasOwn(words, name);
    put(hint, isKnown && `${words[name]} ${words.needs_notes}`);
  };
  choose(choices.bots);
  const field = pills(
    say("setup.bots"),
    names.map((name) => [name, Object.hasOwn(labels, name) ? labels[name] : capital(name)]),
    choices.bots,
    choose,
  );
  field.append(hint);
  return field;
}

function languages({ languages: offered, usual }, choices) {
  const codes = [...new Set([...offered, choices.language ?? usual.language])];
  if (codes.length === 1) return null;
  return pills(
    say("setup.language"),
    codes.map((code) => [code, capital(languageName(code))]),
    choices.language ?? usual.language,
    (code) => (choices.language = code),
  );
}

function length(kind, rules) {
  if (kind.options.includes("laps")) {
    const laps = [...new Set([1, 2, 3, rules.laps ?? 1])].map((n) => [
      n,
      say(`setup.laps.${["once", "twice"][n - 1] ?? "more"}`, { count: n }),
    ]);
    return pills(kind.variants.laps.label, laps, rules.laps ?? 1, (n) => (rules.laps = n));
  }
  if (!kind.options.includes("rounds")) return null;
  const amounts = h("div.amounts");
  const ask = () =>
    put(
      amounts,
      rules.target != null &&
        number(rules, "target", say("setup.unit.target"), USUAL_LENGTH.target),
      rules.rounds != null &&
        number(rules, "rounds", say("setup.unit.rounds"), USUAL_LENGTH.rounds),
    );
  const end = (by) => {
    Object.assign(rules, { target: null, rounds: null }, by && { [by]: USUAL_LENGTH[by] });
    ask();
  };
  const ends = Object.keys(USUAL_LENGTH).map((name) => [name, kind.variants[name].label]);
  const group = pills(
    say("setup.ends"),
    [[null, say("setup.by_the_book")], ...ends],
    Object.keys(USUAL_LENGTH).find((name) => rules[name] != null) ?? null,
    end,
  );
  group.lastChild.append(ask());
  return group;
}
