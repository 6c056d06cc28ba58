// Requests to the server's routes under /api. One that fails throws a Refusal, in a player's words.

/** The status of a request that got no whole reply. It may have been carried out all the same. */
export const NO_REPLY = 0;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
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

/** @returns {never} */
function silence() {
  const words =
    isGuest() || location.hash.startsWith("#/join/")
      ? "The table is not answering. Check that you are on the host’s network, and that it is open."
      : "Halfsaid is not answering. Start it again: your game is saved.";
  throw new Refusal(words, NO_REPLY);
}

/** The response, unless it is a refusal. */
export async function request(path, options) {
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`/api/${path}`, { ...options, headers }).catch(silence);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(error ?? "Something went wrong. The terminal says more.", response.status);
}

/** PUT sends a file or sound as it is; everything else is JSON. */
async function call(method, path, body) {
  const options = { method, body };
  if (method === "POST") {
    options.body = JSON.stringify(body ?? {});
    options.headers = { "Content-Type": "application/json" };
  }
  return (await request(path, options)).json().catch(silence);
}

export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);
export const send = (path, blob) => call("PUT", path, blob);
export const remove = (path) => call("DELETE", path);

let choices;

/** The games, the characters and the one-click game, which do not change while the server runs. */
export async function lobby() {
  choices ??= await get("lobby");
  return choices;
}
