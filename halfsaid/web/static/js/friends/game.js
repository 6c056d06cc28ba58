// A game at a table with guests, as the host, a guest or the shared screen has it.

import { BRIEF, post } from "../api.js";
import { iconButton } from "../controls.js";
import { Game } from "../game.js";
import { attempt, dismissToast, toast } from "../overlays.js";
import { sharedScreen } from "../tv/screen.js";
import { say } from "../words.js";
import { intent } from "./intent.js";
import { isFarewell } from "./joining.js";
import { screenRequests } from "./screen-code.js";
import { alertOwner, muteButton, prepareSound } from "./signals.js";
import { strip } from "./status-line.js";
import { tableDialog } from "./table-dialog.js";
import { keepToken } from "./tokens.js";
import { waitingRoom } from "./waiting-room.js";

/** @import { Refusal } from "../api.js" */
/** @import { Reply } from "../reply.js" */

export class FriendsGame extends Game {
  #room = null;
  #screen = null;
  #dialog = null;
  #intend = null;
  #answerScreens = screenRequests(this);
  #heardAt = performance.now();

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
    if (visitor.role === "screen") {
      this.#screen = sharedScreen(this);
    } else {
      this.#intend = intent(this);
      prepareSound(signal);
      // The table may have come here from its last game, while this phone lay on the sofa.
      if (!this.isHost && this.prompt) alertOwner("turn");
    }
    this.follow();
  }

  get mayBeCoached() {
    return this.isHost || this.snapshot.friends.allows_coach;
  }

  get isPaused() {
    return this.snapshot.friends.is_paused && !this.snapshot.outcome;
  }

  /** The line under the bar says it instead. */
  get holdUp() {
    return null;
  }

  get secondsLeft() {
    const seconds = this.snapshot.friends.seconds_left;
    if (seconds === null || this.isPaused) return seconds;
    return seconds - (performance.now() - this.#heardAt) / 1000;
  }

  intend(move) {
    this.#intend(move);
  }

  /** A change to the table, which comes back as an event. */
  decide(route, body) {
    return attempt(() => post(`${this.path}/${route}`, body, BRIEF))();
  }

  addressOf(id) {
    const { role, token } = this.visitor;
    return { host: `#/game/${id}`, guest: `#/seat/${id}`, screen: `#/screen/${id}/${token}` }[role];
  }

  goToNextGame() {
    const { rematch } = this.snapshot.friends;
    if (this.visitor.role === "guest") keepToken(rematch, this.visitor.token);
    location.replace(this.addressOf(rematch));
  }

  run() {
    if (this.signal.aborted) return;
    this.strip.update();
    if (this.#screen) return this.#screen.update();
    if (this.#dialog?.open) this.#dialog.update();
    if (this.isHost) this.#answerScreens();
    if (this.snapshot.friends.has_begun) return this.draw();
    this.#room ??= waitingRoom(this);
    this.#room.update();
  }

  bar(where, ...buttons) {
    const open = () => (this.#dialog = tableDialog(this));
    const pause = () => this.decide("settings", { is_paused: !this.isPaused });
    return super.bar(
      where,
      buttons,
      this.isHost && !this.snapshot.outcome && iconButton("pause", say("friends.pause.set"), pause),
      muteButton(),
      iconButton("people", say("page.button.host"), open),
    );
  }

  /** @param {Reply} reply */
  hear(reply) {
    const before = this.snapshot;
    if (this.signal.aborted || reply.state < before.state) return;
    const { farewell, rematch } = reply.friends;
    if (isFarewell(farewell)) return location.replace(`#/gone/${farewell}`);
    // What went wrong while the table was out of reach or held up no longer does.
    if (this.lost || (before.friends.trouble && !reply.friends.trouble)) dismissToast();
    const { late_move: late } = reply.friends;
    if (late && reply.last_move?.[0] !== before.last_move?.[0]) toast(say(`move.late.${late}`));
    if (this.#isNewTurn(reply)) alertOwner("turn");
    this.#heardAt = performance.now();
    super.hear(reply);
    // A host who has opened an earlier game stays with it.
    if (rematch && !(this.isHost && before.friends.rematch)) this.goToNextGame();
  }

  /** @param {Refusal} error */
  lose(error) {
    const isClosed = this.snapshot.friends.door === "closed" && !this.isHost;
    if (!isClosed || isFarewell(error.reason)) super.lose(error);
  }

  /**
   * Someone who has just moved is looking already.
   * @param {Reply} reply
   */
  #isNewTurn({ asked, scene, friends }) {
    const before = this.snapshot;
    const isNew = asked !== before.asked || !this.prompt || !before.friends.has_begun;
    const isResumed = this.isPaused && !this.isHost;
    const isAsked = scene.prompt && friends.has_begun && !friends.is_paused;
    return isAsked && (isNew || isResumed) && !this.sending;
  }
}
