/** The status of a request that got no whole reply. It may have been carried out all the same. */
export const NO_REPLY = 0;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** PUT sends a file or sound as it is; everything else is JSON. */
async function call(method, path, body) {
  const options = { method, body };
  if (method === "POST") {
    options.body = JSON.stringify(body ?? {});
    options.headers = { "Content-Type": "application/json" };
  }
  const silence = () => {
    throw new Refusal("Halfsaid is not answering. Start it again: your game is saved.", NO_REPLY);
  };
  const response = await fetch(`/api/${path}`, options).catch(silence);
  if (response.ok) return response.json().catch(silence);
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(error ?? "Something went wrong. The terminal says more.", response.status);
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
