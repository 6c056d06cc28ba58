// Types that only tsc reads: a game and its reply as each family's table has them.
// Their fields come from reply.d.ts, which scripts/reply_types.py writes from the server's classes.

import type { Game } from "./game.js";
import type { DibsScene, DibsView, DixitScene, DixitView, Reply } from "./reply.js";

export interface DixitReply extends Reply {
  view: DixitView;
  scene: DixitScene;
}

export interface DibsReply extends Reply {
  view: DibsView;
  scene: DibsScene;
}

export type DixitGame = Game<DixitReply>;
export type DibsGame = Game<DibsReply>;

/** What draws a game. Each family has one. */
export interface Table {
  /** The keyboard's keys, each with what it does. */
  keys: [string, string][];
  draw(): void;
  replay(at?: number): void;
  /** Whether the bots must not begin yet, since the person is reading. */
  isHeld(): boolean;
  /** The least milliseconds for which a wait for the bots stays on show. */
  beat: number;
}
