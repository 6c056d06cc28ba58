// Builds the page's elements, puts screens up and moves the keyboard's focus.
// Every string goes in as a text node, so that clues and names can never be markup.

const SVG = "http://www.w3.org/2000/svg";

/** From "one two", or from {one: true, two: false}. */
const classesOf = (look) =>
  look.split?.(" ").filter(Boolean) ?? Object.keys(look).filter((name) => name && look[name]);

function build(create, spec, parts) {
  const [tag, ...classes] = spec.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name === "class") element.classList.add(...classesOf(value));
    else element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, parts);
}

/** h("p.note", {title: "…"}, "text", child, [more]). The attributes are optional. */
export const h = (spec, ...parts) => build((tag) => document.createElement(tag), spec, parts);
export const svg = (spec, ...parts) =>
  build((tag) => document.createElementNS(SVG, tag), spec, parts);

/** Replace an element's children, leaving out those that are false or missing. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c !== false && c != null));
  return element;
}

/** Once, into the page: drawings in another file would be asked for again at every redraw. */
export async function loadDrawings() {
  const sheets = ["icons", "faces"].map(async (name) => {
    const text = await (await fetch(`/static/art/${name}.svg`, { cache: "no-cache" })).text();
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  });
  document.body.append(h("div", { hidden: true }, await Promise.all(sheets)));
}

export function icon(name) {
  const drawing = svg("use", { href: `#${name}` });
  return svg("svg.icon", { "aria-hidden": "true" }, drawing);
}

/** The presenter's text in pieces: plain, stressed, plain and so on. */
export const marked = (pieces) => pieces.map((piece, at) => (at % 2 ? h("b", piece) : piece));

/** A function that says whether its arguments differ from last time, to spare needless redraws. */
export function changeDetector() {
  let last;
  return (...values) => {
    const before = last;
    last = JSON.stringify(values);
    return last !== before;
  };
}

/** For as long as the screen is up. */
export function every(milliseconds, signal, act) {
  const timer = setInterval(act, milliseconds);
  signal.addEventListener("abort", () => clearInterval(timer));
}

export const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** A beat for the eye. There is none for those who have asked for less motion. */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, wantsStillness() ? 0 : milliseconds));
}

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

/** Put a screen up, and move the keyboard to where it is wanted. */
export function show(title, ...children) {
  document.title = title ? `${title} · Halfsaid` : "Halfsaid";
  focusOn(put(document.getElementById("screen"), children));
}

/** Move the keyboard to the part that asks for it, or else to the heading. */
export function focusOn(part, options = { preventScroll: true }) {
  const start = part.querySelector("[data-start]") ?? part.querySelector("h1, h2");
  if (start?.matches("h1, h2")) start.tabIndex = -1;
  start?.focus(options);
}

/** Arrow keys move among the enabled controls of a grid. */
export function arrowKeys(container, selector) {
  container.addEventListener("keydown", (event) => {
    const items = [...container.querySelectorAll(selector)];
    const at = items.indexOf(event.target);
    const top = (item) => item.parentElement.offsetTop;
    const columns = items.filter((item) => top(item) === top(items[0])).length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (at < 0 || !step) return;
    event.preventDefault();
    let next = at + step;
    while (items[next]?.disabled) next += step;
    items[next]?.focus();
  });
  return container;
}
