const LIST = new Intl.ListFormat("en-GB");

export const list = (items) => LIST.format(items);
export const count = (n, one, many = `${one}s`) => `${n} ${n === 1 ? one : many}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const quoted = (text) => `“${text}”`;

/** The reader's seat is in the reply. An onlooker has none. */
export const isOwn = (snapshot, ...seats) => seats.includes(snapshot.view.seat);
export const isOnlooker = (snapshot) => snapshot.view.seat < 0;
export const who = (snapshot, seat) => (isOwn(snapshot, seat) ? "You" : snapshot.characters[seat].name);

export function when(seconds) {
  const style = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  return new Date(1000 * seconds).toLocaleString("en-GB", style);
}
