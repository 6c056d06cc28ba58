// No one can scroll a TV, so what varies in size is made to fit the room that it has.

const SMALLEST_PERCENT = 30;
const STEP_PERCENT = 5;

/** Shrinks the type of `text` until it fits in `room`, whenever that is laid out. */
export function fitted(room, text) {
  const spills = () =>
    room.scrollHeight > room.clientHeight + 1 || room.scrollWidth > room.clientWidth + 1;
  new ResizeObserver(() => {
    // A word is broken only if it is too wide in the smallest type.
    text.style.overflowWrap = "normal";
    for (let size = 100; size >= SMALLEST_PERCENT; size -= STEP_PERCENT) {
      text.style.fontSize = `${size}%`;
      if (!spills()) return;
    }
    text.style.overflowWrap = "anywhere";
  }).observe(room);
  return room;
}

/** Gives a spread as many rows as make its cards largest in `room`. */
export function packed(room, spread) {
  const cards = spread.children.length;
  new ResizeObserver(() => {
    let best = { width: 0, rows: 1 };
    const arrange = (rows) => {
      spread.style.setProperty("--rows", rows);
      spread.style.setProperty("--columns", Math.ceil(cards / rows));
    };
    for (let rows = 1; rows <= cards; rows += 1) {
      arrange(rows);
      const width = spread.firstChild.offsetWidth;
      if (width > best.width) best = { width, rows };
    }
    arrange(best.rows);
  }).observe(room);
  return room;
}
