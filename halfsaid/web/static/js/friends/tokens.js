// The seats that this browser holds, so that a reload or a second scan comes back to the same one.

import { draft } from "../drafts.js";

const kept = (id) => draft(`${id} token`);

export const tokenFor = (id) => kept(id).get("token");
export const lastTable = () => draft("guest").get("table");

export function keepToken(id, token) {
  kept(id).set("token", token);
  draft("guest").set("table", id);
}
