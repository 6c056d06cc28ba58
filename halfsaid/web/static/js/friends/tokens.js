// The seats that this browser holds, so that a reload or a second scan comes back to the same one.

import { cookie } from "../cookies.js";
import { draft } from "../drafts.js";

const kept = (id) => draft(`${id} token`);
// An app's own browser may have no storage for drafts.
const latest = cookie("seat");

/** A token works for every game of its table, so the latest may serve for a game not yet seen. */
export const tokensFor = (id) =>
  [...new Set([kept(id).get("token"), latest.get()?.token])].filter(Boolean);
export const lastGame = () => latest.get()?.id;

export function keepToken(id, token) {
  kept(id).set("token", token);
  latest.set({ id, token });
}
