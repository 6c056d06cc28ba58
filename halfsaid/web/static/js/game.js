// The loop of any game: show what the server pushes, and send the person's move.
// The server moves the bots.

import { BRIEF, get, NO_REPLY, post, Refusal, remove } from "./api.js";
import { button, iconButton } from "./controls.js";
import { table as dibsTable } from "./dibs/table.js";
import { table as dixitTable } from "./dixit/table.js";
import { h, pause, put } from "./dom.js";
import { follow } from "./events.js";
import { isDibs } from "./families.js";
import { modelsPanel } from "./models.js";
import { attempt, dialog, dismissToast, patiently, toast } from "./overlays.js";
import { bar } from "./parts.js";
import { patched } from "./patches.js";
import { openRules } from "./rulebook.js";
import { entry, say } from "./words.js";

/** @import { Move, Reply } from "./reply.js" */
/** @import { DibsGame, DixitGame, Table } from "./types.js" */

const STALE = 409;
const SERVER_ERROR = 500;
const TURNED_AWAY = [401, 403, 404, 410];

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

function botName(name) {
  const strengths = entry("page.strength");
  return Object.hasOwn(strengths, name) ? strengths[name] : name;
}

/** @param {Game} game */
function tableOf(game) {
  if (isDibs(game.snapshot)) return dibsTable(/** @type {DibsGame} */ (game));
  return dixitTable(/** @type {DixitGame} */ (game));
}

/** Those that were on their way when the network went. */
function mendPictures() {
  for (const image of document.images) {
    if (image.complete && !image.naturalWidth) image.setAttribute("src", image.src);
  }
}

/** @template {Reply} [R=Reply] */
export class Game {
  #isFollowing = false;
  #areBotsSeated = false;
  // The last state at which the page began to wait for the bots.
  #waitedAt = null;
  /** @type {Table | null} */
  #table = null;
  #notice = h("p.notice");
  // The question whose answer was sent without learning what became of it.
  #doubted = null;
  // What is on show stays until this is over.
  #beat = Promise.resolve();
  // Each is a condition `isSo`, and the `resolve` of what waits for it.
  #awaiting = [];
  /** Why the page is out of touch with the server, if it is. */
  lost = null;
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
    /** @type {(move: Move) => Promise<void>} */
    this.move = attempt((move) => this.#move(move));
    const goOn = (order) =>
      startGame(signal, `${this.path}/rematch`, order, { following: Boolean(snapshot.friends) });
    this.rematch = attempt(() => goOn({}));
    this.switchTo = attempt((language) => goOn({ language }));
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
  hurry = attempt(async () => {
    const answered = this.#advance("answer", {});
    this.hear(await (this.holdUp ? this.#patiently("page.busy.waking", answered) : answered));
  });

  /** What the person is asked. */
  get prompt() {
    return this.snapshot.scene.prompt;
  }

  /** Others' moves leave it as it is, so that they disturb no one's picking or typing. */
  get question() {
    const { asked, characters, outcome } = this.snapshot;
    const waiting = !this.prompt && [this.holdUp];
    return JSON.stringify([asked, waiting, !outcome, this.mayBeCoached, characters]);
  }

  /** Why the bots do not move, if something is amiss. */
  get holdUp() {
    return this.lost?.message ?? this.snapshot.trouble;
  }

  get trouble() {
    const again = button("primary", this.hurry, say("page.button.again"));
    return this.holdUp && h("div.trouble.poster", { role: "alert" }, h("p", this.holdUp), again);
  }

  /** Draw, and begin to follow the game unless the person is still reading. */
  run() {
    if (this.signal.aborted) return;
    this.draw();
    if (this.table.isHeld()) return;
    this.follow();
    if (!this.prompt && this.snapshot.bots_due && !this.holdUp) this.#awaitBots();
  }

  follow() {
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    const hear = (reply) => this.hear(reply);
    follow(this.path, this.signal, hear, (error) => this.lose(error));
  }

  /**
   * Take in the game as it now stands. A move's reply travels apart from the events, so that
   * either may overtake the other.
   * @param {R} reply
   */
  hear(reply) {
    if (this.signal.aborted || reply.state < this.snapshot.state) return;
    const before = this.snapshot;
    this.snapshot = reply;
    if (this.lost) mendPictures();
    this.lost = null;
    this.#settleDoubt();
    this.#areBotsSeated ||= before.bots_due && !reply.bots_due;
    this.#checkAwaited();
    this.#beat.then(() => this.run());
  }

  /** @param {Refusal} error */
  lose(error) {
    // Coming to this screen afresh says why.
    if (TURNED_AWAY.includes(error.status)) return void dispatchEvent(new Event("hashchange"));
    this.lost = error;
    this.#checkAwaited();
    this.run();
  }

  /** For what no event tells of: a move in the terminal, or a notice that is no longer true. */
  async refresh() {
    this.hear(await get(this.path, BRIEF));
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
    const notice = [this.snapshot.language_notice, this.snapshot.notice].filter(Boolean).join(" ");
    if (notice) put(this.#notice, notice);
    this.#notice.classList.toggle("gone", !notice);
  }

  /** Resolves once `isSo` holds after news of the game. */
  until(isSo) {
    return new Promise((resolve) => this.#awaiting.push({ isSo, resolve }));
  }

  #checkAwaited() {
    for (const { isSo, resolve } of this.#awaiting) if (isSo()) resolve();
    this.#awaiting = this.#awaiting.filter(({ isSo }) => !isSo());
  }

  /** Keep the wait on show for a beat. If it outlasts the bots' pause, say what they are doing. */
  #awaitBots() {
    const { state, scene } = this.snapshot;
    if (this.#waitedAt === state) return;
    this.#waitedAt = state;
    this.#beat = pause(this.table.beat);
    const isOver = () => this.signal.aborted || this.snapshot.state > state || this.holdUp;
    const explain = () => isOver() || this.#patiently("page.busy.waking", this.until(isOver));
    setTimeout(explain, "pause" in scene ? 1000 * scene.pause : 0);
  }

  #patiently(key, work) {
    return patiently(say(key), work, { mayLoad: !this.#areBotsSeated });
  }

  /** @param {Move} move */
  async #move(move) {
    const { asked } = this.snapshot;
    dismissToast();
    this.#setSending(true);
    try {
      // An event may tell of the move while its own request still hangs.
      const answered = this.until(() => this.snapshot.asked !== asked || !this.prompt);
      await this.#patiently("page.busy.moving", Promise.race([this.#send(move), answered]));
    } finally {
      this.#setSending(false);
    }
  }

  #settleDoubt() {
    if (this.#doubted === null || this.sending) return;
    if (this.snapshot.asked === this.#doubted && this.prompt) toast(say("move.lost"));
    else dismissToast();
    this.#doubted = null;
  }

  #setSending(sending) {
    this.sending = sending;
    if (!this.signal.aborted) document.querySelector("main").ariaBusy = sending;
  }

  /** Asks only for what changes, since a whole reply grows with every round. */
  async #advance(route, body, options) {
    const held = this.snapshot;
    const reply = await post(`${this.path}/${route}`, { ...body, since: held.state }, options);
    return reply.patch ? patched(held, reply.patch) : reply;
  }

  /**
   * Fails if the person is then still asked the same question.
   * @param {Move} move
   */
  async #send(move) {
    const { state, asked } = this.snapshot;
    const isStillAsked = () => this.snapshot.asked === asked && this.prompt;
    const isSecondTry = this.#doubted === asked;
    this.#doubted = null;
    try {
      const reply = await this.#advance("move", { state, move }, BRIEF);
      if (reply.state > this.snapshot.state) this.hear(reply);
    } catch (error) {
      // A stale move too may have been played: a browser resends a request whose reply was lost.
      if (![NO_REPLY, STALE, SERVER_ERROR].includes(error.status)) throw error;
      if (error.status === NO_REPLY && !isStillAsked()) return;
      await this.refresh().catch(() => {
        if (!isStillAsked()) return;
        this.#doubted = asked;
        throw new Refusal(say(this.isHost ? "move.doubt_host" : "move.doubt_guest"), NO_REPLY);
      });
      if (isStillAsked()) {
        throw error.status === NO_REPLY ? new Refusal(say("move.lost"), NO_REPLY) : error;
      }
      const [playedAt, played] = this.snapshot.last_move ?? [];
      const same = ([name, value]) => JSON.stringify(played[name]) === JSON.stringify(value);
      if (!(playedAt >= asked && Object.entries(move).every(same))) {
        toast(say(isSecondTry ? "move.stands" : "move.stale"));
      }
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
      h("p", say("page.bots", { bots: [...new Set(this.snapshot.bots)].map(botName) })),
    );
    box.closed.then(() => open.abort());
  }
}
