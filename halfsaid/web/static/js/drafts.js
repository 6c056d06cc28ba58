// What the person has begun and not sent, kept by the browser across reloads and tabs.

/** @import { Reply } from "./reply.js" */

const KEY = "halfsaid-drafts";
const MOST_OWNERS = 100;

// Where the browser forbids storage or has no room, drafts last as long as the page.
let all = [];

function load() {
  try {
    all = JSON.parse(localStorage.getItem(KEY)) ?? all;
  } catch {}
  return all;
}

function store(entries) {
  all = entries.slice(-MOST_OWNERS);
  try {
    localStorage.setItem(KEY, JSON.stringify(all));
  } catch {}
}

/**
 * Named values, any JSON, that belong to an `owner` such as "setup" or a game's id.
 * Those that were set at another `state` are forgotten.
 */
export function draft(owner, state = 0) {
  const values = () => load().find((each) => each.owner === owner && each.state === state)?.values;
  const others = () => load().filter((each) => each.owner !== owner);
  return {
    get: (name, otherwise = null) => values()?.[name] ?? otherwise,
    set: (name, value) =>
      store([...others(), { owner, state, values: { ...values(), [name]: value } }]),
    clear: () => store(others()),
  };
}

/**
 * A game as one seat has it. One browser may hold a guest's seat and the shared screen too.
 * @param {Reply} snapshot
 */
export const placeOf = ({ id, view }) => (view.seat ? `${id} seat ${view.seat}` : id);

/**
 * The draft of the move that is being asked for: `turnDraft(game.snapshot).set("thing", text)`.
 * @param {Reply} snapshot
 */
export const turnDraft = (snapshot) => draft(placeOf(snapshot), snapshot.asked);
