// A game with guests. The server runs the bots, and this page shows what it pushes.

import { post } from "../api.js";
import { iconButton } from "../controls.js";
import { Game } from "../game.js";
import { attempt, toast } from "../overlays.js";
import { say } from "../words.js";
import { follow } from "./events.js";
import { hostControls } from "./host.js";
import { strip } from "./status-line.js";
import { keepToken } from "./tokens.js";
import { waitingRoom } from "./waiting-room.js";

/** @import { Reply } from "../reply.js" */

const TURNED_AWAY = [401, 403, 404, 410];
// The page's clock and the server's differ by the time that an event takes to arrive.
const LATE_MILLISECONDS = 1500;

export class FriendsGame extends Game {
  #room = null;
  #controls = null;
  /** Whether the page has lost touch with the table. */
  isLost = false;

  /**
   * `visitor` has the `role` host, guest or screen, and for the last two a `token`.
   * @param {Reply} snapshot
   */
  constructor(snapshot, signal, visitor) {
    const { friends } = snapshot;
    super(snapshot, friends, friends.longest_text, signal);
    this.visitor = visitor;
    this.isHost = visitor.role === "host";
    this.address = this.addressOf(snapshot.id);
    this.strip = strip(this);
    /** What the host decides, which comes back as an event. */
    this.decide = (route, body) => attempt(() => post(`${this.path}/${route}`, body))();
    this.#take(snapshot);
    follow(
      this.path,
      signal,
      (reply) => this.#hear(reply),
      (error) => this.#lose(error),
    );
  }

  get mayBeCoached() {
    return this.isHost || this.snapshot.friends.allows_coach;
  }

  get prompt() {
    return this.snapshot.scene.prompt;
  }

  /** Others' moves leave it as it is, so that they disturb no one's picking or typing. */
  get question() {
    const { asked, characters, friends, outcome } = this.snapshot;
    const parts = [asked, !this.prompt, !outcome, this.mayBeCoached, characters, friends.has_begun];
    return JSON.stringify(parts);
  }

  addressOf(id) {
    const { role, token } = this.visitor;
    return { host: `#/game/${id}`, guest: `#/seat/${id}`, screen: `#/screen/${id}/${token}` }[role];
  }

  goToRematch() {
    const { rematch } = this.snapshot.friends;
    if (this.visitor.role === "guest") keepToken(rematch, this.visitor.token);
    location.hash = this.addressOf(rematch);
  }

  /**
   * A move's reply travels apart from the events, which may have overtaken it.
   * @param {Reply} snapshot
   */
  adopt(snapshot) {
    if (snapshot.state > this.snapshot.state) this.#take(snapshot);
  }

  async run() {
    if (this.signal.aborted) return;
    this.strip.update();
    if (this.#controls?.open) this.#controls.update();
    if (this.snapshot.friends.has_begun) return this.draw();
    this.#room ??= waitingRoom(this);
    this.#room.update();
  }

  bar(where, ...buttons) {
    const open = () => (this.#controls = hostControls(this));
    const people = this.isHost && iconButton("people", say("page.button.host"), open);
    return super.bar(where, buttons, people);
  }

  /** @param {Reply} snapshot */
  #take(snapshot) {
    this.snapshot = snapshot;
    const seconds = snapshot.friends.seconds_left;
    this.deadline = seconds === null ? null : performance.now() + 1000 * seconds;
  }

  /** @param {Reply} reply */
  #wasHurried({ last_move: now }) {
    const isLate = this.deadline !== null && performance.now() > this.deadline - LATE_MILLISECONDS;
    return isLate && !this.sending && now && now[0] !== this.snapshot.last_move?.[0];
  }

  /** @param {Reply} reply */
  #hear(reply) {
    this.isLost = false;
    // Pictures that were on their way when the network went.
    for (const image of document.images) {
      if (image.complete && !image.naturalWidth) image.setAttribute("src", image.src);
    }
    if (reply.state < this.snapshot.state) return;
    if (this.prompt && this.#wasHurried(reply)) toast(say("move.hurried"));
    this.#take(reply);
    if (reply.friends.rematch && this.visitor.role === "screen") return this.goToRematch();
    this.run();
  }

  #lose({ status }) {
    const isClosed = this.snapshot.friends.door === "closed" && !this.isHost;
    // Coming to this screen afresh says why.
    if (TURNED_AWAY.includes(status) && !isClosed) return dispatchEvent(new Event("hashchange"));
    this.isLost = true;
    this.strip.update();
  }
}
