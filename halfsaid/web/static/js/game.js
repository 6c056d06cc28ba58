// The loop of any game: show it, let the bots answer, send the person's move.

import { get, lobby, post } from "./api.js";
import { dibsTable } from "./dibs/table.js";
import { dixitTable } from "./dixit/table.js";
import { button, h, iconButton, pause } from "./dom.js";
import { attempt, dialog, dismissToast, patiently, toast } from "./overlays.js";
import { bar } from "./parts.js";
import { openRules } from "./rulebook.js";
import { list } from "./words.js";

const STALE = 409;

export async function startGame(path, order) {
  const { id } = await patiently("Setting the table", post(path, order));
  location.hash = `#/game/${id}`;
}

export async function play(signal, id, mode) {
  const [sight, choices] = await Promise.all([get(`games/${id}`), lobby()]);
  signal.throwIfAborted();
  const game = new Game(sight, choices, signal);
  // Another tab, or the terminal, may have moved meanwhile.
  addEventListener("focus", () => game.refresh().catch(() => {}), { signal });
  game.run();
  if (mode === "replay" && sight.outcome) game.table.replay();
}

class Game {
  #running = false;

  constructor(sight, choices, signal) {
    this.sight = sight;
    this.signal = signal;
    this.longestText = choices.longest_text;
    this.path = `games/${sight.id}`;
    this.kind = choices.games[sight.view.rules.game];
    this.trouble = null;
    // A table has draw(), replay(), isHeld() while the person reads, and pace() for the bots.
    this.table = this.kind.played_with === "pictures" ? dixitTable(this) : dibsTable(this);
    this.move = attempt((move) => this.#move(move));
    this.rematch = attempt(() => startGame(`${this.path}/rematch`));
  }

  /** Draw, and go on drawing for as long as bots are due. */
  async run() {
    if (this.signal.aborted) return;
    this.trouble = null;
    this.table.draw();
    if (this.#running) return;
    this.#running = true;
    try {
      while (this.sight.bots_due && !this.table.isHeld()) {
        const { moves, beat } = this.table.pace();
        const answer = patiently("The bots are waking up", post(`${this.path}/answer`, { moves }));
        const [sight] = await Promise.all([answer, pause(beat)]);
        if (this.signal.aborted) return;
        this.sight = sight;
        this.table.draw();
      }
    } catch (error) {
      if (error.status === undefined) throw error;
      this.trouble = h(
        "div.trouble",
        { role: "alert" },
        h("p", error.message),
        button("primary", () => this.run(), "Try again"),
      );
      if (!this.signal.aborted) this.table.draw();
    } finally {
      this.#running = false;
    }
  }

  async refresh() {
    const sight = await get(this.path);
    if (this.#running || sight.state <= this.sight.state) return;
    this.sight = sight;
    this.run();
  }

  async #move(move) {
    try {
      this.sight = await post(`${this.path}/move`, { state: this.sight.state, move });
    } catch (error) {
      if (error.status !== STALE) throw error;
      toast(error.message);
      return this.refresh();
    }
    dismissToast();
    this.run();
  }

  bar(where, ...buttons) {
    const { title } = this.kind;
    return bar(
      [h("b", title), " · ", where],
      buttons,
      iconButton("eye", "What the bots see with", attempt(() => this.#about())),
      iconButton("help", "How to play", () => openRules(this.sight.view.rules.game, title)),
    );
  }

  async #about() {
    const { notices } = await get("progress");
    dialog(
      "What the bots see with",
      "narrow",
      h("ul.sources", this.sight.sources.map((source) => h("li", source))),
      notices.map((notice) => h("p.quiet", notice)),
      h(
        "p",
        `These bots are ${list([...new Set(this.sight.bots)])}. They know only what a player in their seat would.`,
      ),
    );
  }
}
