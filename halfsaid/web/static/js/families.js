// Tells the two families of games apart: Ultimate Dibs, and the picture games such as Dixit.

/** @import { Reply } from "./reply.js" */
/** @import { DibsReply } from "./types.js" */

/**
 * @param {Reply} snapshot
 * @returns {snapshot is DibsReply}
 */
export const isDibs = (snapshot) => snapshot.view.rules.game === "dibs";
