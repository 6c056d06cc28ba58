// The loop of any game: show it, let the bots answer, send the person's move.

import { get, NO_REPLY, post, Refusal, remove } from "./api.js";
import { button, iconButton } from "./controls.js";
import { table as dibsTable } from "./dibs/table.js";
import { table as dixitTable } from "./dixit/table.js";
import { h, pause, put } from "./dom.js";
import { isDibs } from "./families.js";
import { modelsPanel } from "./models.js";
import { attempt, dialog, dismissToast, patiently, toast } from "./overlays.js";
import { bar } from "./parts.js";
import { patched } from "./patches.js";
import { openRules } from "./rulebook.js";
import { list, say } from "./words.js";

/** @import { Move, Reply } from "./reply.js" */
/** @import { DibsGame, DixitGame, Table } from "./types.js" */

const STALE = 409;
const SERVER_ERROR = 500;

/**
 * Goes to the new game, unless the person has left the screen of that `signal` meanwhile. Then the
 * game, which they never saw, is deleted, unless guests are `following` them to it.
 */
export async function startGame(signal, path, order, { following = false } = {}) {
  try {
    const { id } = await patiently(say("page.busy.setting"), post(path, order), { mayLoad: true });
    if (!signal.aborted) location.hash = `#/game/${id}`;
    else if (!following) await remove(`games/${id}`);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** @param {Game} game */
function tableOf(game) {
  if (isDibs(game.snapshot)) return dibsTable(/** @type {DibsGame} */ (game));
  return dixitTable(/** @type {DixitGame} */ (game));
}

/** @template {Reply} [R=Reply] */
export class Game {
  #running = false;
  #areBotsSeated = false;
  /** @type {Table | null} */
  #table = null;
  #notice = h("p.notice");
  // The state at which a move was sent without learning what became of it.
  #doubted = null;
  /** A move is on its way. */
  sending = false;
  isHost = true;
  /** With guests, a line to show under the bar. */
  strip = null;

  /**
   * @param {R} snapshot
   * @param {{title: string}} kind
   */
  constructor(snapshot, kind, longestText, signal) {
    this.snapshot = snapshot;
    this.signal = signal;
    this.longestText = longestText;
    this.path = `games/${snapshot.id}`;
    this.address = `#/game/${snapshot.id}`;
    this.kind = kind;
    this.trouble = null;
    /** @type {(move: Move) => Promise<void>} */
    this.move = attempt((move) => this.#move(move));
    this.rematch = attempt(() =>
      startGame(signal, `${this.path}/rematch`, {}, { following: Boolean(snapshot.friends) }),
    );
  }

  get table() {
    this.#table ??= tableOf(this);
    return this.#table;
  }

  get mayBeCoached() {
    return true;
  }

  get isPaused() {
    return false;
  }

  /** Say what is picked or typed so far, as a move that may be partial. Only a timer needs it. */
  intend(_move) {}

  /** Have the bots make the moves that are due, with no pauses for reading. */
  async hurry() {
    await post(`${this.path}/answer`, {});
    if (!this.snapshot.friends && !this.#running) await this.refresh();
  }

  /** It stays the same for as long as what was drawn for it may be kept. */
  get question() {
    return this.snapshot.bots_due ? {} : this.snapshot;
  }

  /** @param {R} snapshot */
  adopt(snapshot) {
    this.snapshot = snapshot;
  }

  /** What the person is asked, once the bots have had their turn. */
  get prompt() {
    return this.snapshot.bots_due ? null : this.snapshot.scene.prompt;
  }

  /** Draw, and go on drawing for as long as bots are due. */
  async run() {
    if (this.signal.aborted) return;
    this.trouble = null;
    this.draw();
    if (this.#running) return;
    this.#running = true;
    try {
      while (this.snapshot.bots_due && !this.table.isHeld()) {
        const { moves, beat } = this.table.pace();
        const answer = this.#patiently("page.busy.waking", this.#advance("answer", { moves }));
        /** @type {[R, unknown]} */
        const [snapshot] = await Promise.all([answer, pause(beat)]);
        if (this.signal.aborted) return;
        this.#areBotsSeated = true;
        this.snapshot = snapshot;
        this.draw();
      }
    } catch (error) {
      if (error.status === undefined) throw error;
      this.trouble = h(
        "div.trouble.poster",
        { role: "alert" },
        h("p", error.message),
        button("primary", () => this.run(), say("page.button.again")),
      );
      if (!this.signal.aborted) this.draw();
    } finally {
      this.#running = false;
    }
  }

  async refresh() {
    /** @type {R} */
    const snapshot = await get(this.path);
    if (this.#running || this.sending || this.signal.aborted) return;
    if (snapshot.state > this.snapshot.state) {
      if (this.#doubted === this.snapshot.state) dismissToast();
      this.snapshot = snapshot;
      this.run();
    } else if (snapshot.state === this.snapshot.state) {
      // Without a redraw, which would take the keyboard from where it is.
      this.snapshot.notice = snapshot.notice;
      this.snapshot.sources = snapshot.sources;
      this.#showNotice();
    }
  }

  /** Put a replay's place in the address, so that a reload comes back to it. Null leaves it. */
  bookmark(at) {
    if (this.signal.aborted) return;
    history.replaceState(null, "", `${this.address}${at === null ? "" : `/replay/${at}`}`);
  }

  draw() {
    this.#showNotice();
    this.table.draw();
  }

  /** A notice that has gone keeps its room, so that the cards stay where they are. */
  #showNotice() {
    const { notice } = this.snapshot;
    if (notice) put(this.#notice, notice);
    this.#notice.classList.toggle("gone", !notice);
  }

  /** @param {Move} move */
  async #move(move) {
    dismissToast();
    this.#setSending(true);
    try {
      this.adopt(await this.#patiently("page.busy.moving", this.#send(move)));
    } finally {
      this.#setSending(false);
    }
    this.run();
  }

  #patiently(key, work) {
    return patiently(say(key), work, { mayLoad: !this.#areBotsSeated });
  }

  #setSending(sending) {
    this.sending = sending;
    if (!this.signal.aborted) document.querySelector("main").ariaBusy = sending;
  }

  /** Asks only for what changes, since a whole reply grows with every round. */
  async #advance(route, body) {
    const held = this.snapshot;
    const reply = await post(`${this.path}/${route}`, { ...body, since: held.state });
    return reply.patch ? patched(held, reply.patch) : reply;
  }

  /**
   * Resolves to the game as it then stands, or fails if that is still the same question.
   * @param {Move} move
   */
  async #send(move) {
    const { state, asked } = this.snapshot;
    try {
      return await this.#advance("move", { state, move });
    } catch (error) {
      // A stale move too may have been played: a browser resends a request whose reply was lost.
      if (![NO_REPLY, STALE, SERVER_ERROR].includes(error.status)) throw error;
      /** @type {R} */
      const snapshot = await get(this.path).catch(() => {
        this.#doubted = state;
        throw new Refusal(say(this.isHost ? "move.doubt_host" : "move.doubt_guest"), NO_REPLY);
      });
      if (snapshot.asked === asked && snapshot.your_turn) {
        if (error.status !== NO_REPLY) throw error;
        throw new Refusal(say("move.lost"), NO_REPLY);
      }
      const [playedAt, played] = snapshot.last_move ?? [];
      const same = ([name, value]) => JSON.stringify(played[name]) === JSON.stringify(value);
      if (
        !(snapshot.friends ? playedAt >= asked : playedAt === state) ||
        !Object.entries(move).every(same)
      ) {
        toast(say(this.#doubted === state ? "move.stands" : "move.stale"));
      }
      return snapshot;
    }
  }

  bar(where, ...buttons) {
    const help = () => openRules(this.snapshot.help, this.table.keys);
    const top = bar(
      [h("b", this.kind.title), " · ", where],
      buttons,
      this.isHost &&
        iconButton(
          "eye",
          say("page.sources"),
          attempt(() => this.#about()),
        ),
      iconButton("help", say("page.button.help"), help),
    );
    top.append(this.#notice);
    return top;
  }

  async #about() {
    const { notices } = await get("progress");
    const open = new AbortController();
    const box = dialog(
      say("page.sources"),
      "narrow",
      h(
        "ul.sources",
        this.snapshot.sources.map((source) => h("li", source)),
      ),
      modelsPanel(open.signal),
      notices.map((notice) => h("p.quiet", notice)),
      h("p", say("page.bots", { bots: list([...new Set(this.snapshot.bots)]) })),
    );
    box.closed.then(() => open.abort());
  }
}
