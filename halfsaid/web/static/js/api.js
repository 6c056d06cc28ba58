// Requests to the server's routes under /api. One that fails throws a Refusal, in a player's words.

import { say } from "./words.js";

/** The status of a request that got no whole reply. It may have been carried out all the same. */
export const NO_REPLY = 0;

// How often a request that is still unanswered is reconsidered.
const CHECK_MILLISECONDS = 6000;
const CHECKS_OF_SLOW_WORK = 6;

export class Refusal extends Error {
  /** `reason` says why a token no longer works, or does not work yet. */
  constructor(message, status, reason) {
    super(message);
    this.status = status;
    this.reason = reason;
  }
}

// Of a guest or a shared screen. The host has none.
let token = null;

export function actAs(given) {
  token = given;
  // An <img> can send no header.
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs https, which guests lack.
  if (token) document.cookie = `halfsaid-pictures=${token}; path=/api/picture; samesite=strict`;
}

export const isGuest = () => token !== null;

const isHost = () => !isGuest() && !/^#\/(join|tv)\b/.test(location.hash);

/** @returns {never} */
export function silence() {
  throw new Refusal(say(isHost() ? "silence.host" : "silence.guest"), NO_REPLY);
}

/** The response, unless it is a refusal. */
export async function request(path, options) {
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`/api/${path}`, { ...options, headers }).catch(silence);
  if (response.ok) return response;
  const { error, reason } = await response.json().catch(() => ({}));
  throw new Refusal(error ?? say("silence.unexplained"), response.status, reason);
}

/** What the server is at work on, or null if it does not say. Only the host may ask. */
async function progress() {
  if (!isHost()) return null;
  const asked = request("progress", { signal: AbortSignal.timeout(CHECK_MILLISECONDS) });
  return asked.then((response) => response.json()).catch(() => null);
}

/**
 * Gives up on a request that hangs, as one may on Wi-Fi. Slow work, such as reading a deck, is
 * awaited for as long as the server answers at all, and a brief request only while it is loading.
 */
function watchdog(isBrief) {
  const waiting = new AbortController();
  let doubts = 0;
  const timer = setInterval(async () => {
    const now = await progress();
    doubts = now && (!isBrief || now.step || now.is_loading) ? 0 : doubts + 1;
    if (doubts >= (isBrief ? 1 : CHECKS_OF_SLOW_WORK)) waiting.abort();
  }, CHECK_MILLISECONDS);
  return { signal: waiting.signal, stop: () => clearInterval(timer) };
}

/** PUT sends a file or sound as it is; everything else is JSON. */
async function call(method, path, body, { isBrief = false } = {}) {
  const { signal, stop } = watchdog(isBrief);
  const options = { method, body, signal };
  if (method === "POST") {
    options.body = JSON.stringify(body ?? {});
    options.headers = { "Content-Type": "application/json" };
  }
  try {
    return await (await request(path, options)).json().catch(silence);
  } finally {
    stop();
  }
}

/** The options of a request that the server answers at once. */
export const BRIEF = { isBrief: true };

export const get = (path, options) => call("GET", path, undefined, options);
export const post = (path, body, options) => call("POST", path, body, options);
export const send = (path, blob) => call("PUT", path, blob);
export const remove = (path, options) => call("DELETE", path, undefined, options);

let choices;

/** The games, the characters and the one-click game, which do not change while the server runs. */
export async function lobby() {
  choices ??= await get("lobby");
  return choices;
}
