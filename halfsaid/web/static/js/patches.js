// Brings a game's reply up to date from the JSON Patch that the server sends in place of a whole one.

/** A new reply. What is on show keeps the old one, so that is not changed. */
export const patched = (reply, operations) => operations.reduce(applied, reply);

function applied(whole, { op, path, value }) {
  const keys = path
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  function within(part, route) {
    const [key, ...below] = route;
    if (Array.isArray(part)) return [...part, value];
    const copy = { ...part, [key]: below.length ? within(part[key], below) : value };
    if (op === "remove" && !below.length) delete copy[key];
    return copy;
  }
  return within(whole, keys);
}
