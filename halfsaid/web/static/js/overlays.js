// What lies over a screen: dialogs, messages and the progress of slow work.

import { get, isGuest } from "./api.js";
import { button, h, iconButton, put } from "./dom.js";
import { percent } from "./words.js";

const TOAST_MILLISECONDS = 9000;
const POLL_MILLISECONDS = 600;
const SAME_WAIT_MILLISECONDS = 5000;

export function dialog(title, look, ...content) {
  const box = h(
    "dialog",
    { class: look, "aria-label": title, onclose: () => box.remove() },
    h("header", h("h2", title), iconButton("close", "Close", () => box.close())),
    content,
  );
  box.addEventListener("click", (event) => {
    const { left, right, top, bottom } = box.getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    if (event.target === box && (x < left || x > right || y < top || y > bottom)) box.close();
  });
  document.body.append(box);
  box.showModal();
  return box;
}

/** Resolves to whether the person agreed. */
export function ask(title, text, yes, no = "Keep it") {
  const box = dialog(
    title,
    "narrow",
    h("p", text),
    h(
      "div.actions",
      button("", () => box.close(), no),
      button("danger", () => box.close("yes"), yes),
    ),
  );
  return new Promise(
    (resolve) => box.addEventListener("close", () => resolve(box.returnValue === "yes")),
  );
}

export const dismissToast = () => document.querySelector(".toast")?.remove();

export function toast(message) {
  const note = h("div.toast", h("p", message), iconButton("close", "Dismiss", () => note.remove()));
  dismissToast();
  // An open dialog lies over everything else.
  const heading = [...document.querySelectorAll("dialog[open] > header")].at(-1);
  if (heading) heading.after(Object.assign(note, { role: "alert" }));
  else put(document.getElementById("toasts"), note);
  setTimeout(() => note.remove(), TOAST_MILLISECONDS + 40 * message.length);
}

/** A handler that runs once at a time, and says why if it fails. */
export function attempt(action) {
  let busy = false;
  return async (...given) => {
    if (busy) return;
    busy = true;
    try {
      await action(...given);
    } catch (error) {
      if (error.status === undefined) throw error;
      toast(error.message);
    } finally {
      busy = false;
    }
  };
}

export function progressBar(step, otherwise) {
  const known = step?.total > 0 && step.done > 0;
  const task = step?.task ?? otherwise;
  return [
    h("p", task, known ? ` · ${percent(step.done / step.total)}` : "…"),
    h("progress", { "aria-label": task, max: known && step.total, value: known && step.done }),
  ];
}

// The most that each of the server's tasks has shown in this wait. Its total may grow as it works.
const furthest = new Map();
let lastShown = 0;

/** What the server downloads or reads in a step, it keeps. */
export function loading(step, otherwise) {
  if (!step) return progressBar(null, otherwise);
  const { task, done, total } = step;
  furthest.set(task, Math.max(furthest.get(task) ?? 0, total ? done / total : 0));
  lastShown = Date.now();
  return [
    progressBar({ task, done: furthest.get(task), total: 1 }),
    h("small.quiet", "Only the first time is slow."),
  ];
}

/** If the work is slow, show what the server is doing until it is done. */
export async function patiently(label, work) {
  const panel = h("div.patience", { role: "status" });
  let done = false;
  if (Date.now() - lastShown > SAME_WAIT_MILLISECONDS) furthest.clear();
  const poll = async () => {
    const { step } = isGuest() ? {} : await get("progress").catch(() => ({}));
    if (done) return;
    put(
      panel,
      h("img", { src: "/static/art/moon.svg", alt: "" }),
      h("div", loading(step, label)),
    );
    if (!panel.isConnected) document.body.append(panel);
    timer = setTimeout(poll, POLL_MILLISECONDS);
  };
  let timer = setTimeout(poll, POLL_MILLISECONDS);
  try {
    return await work;
  } finally {
    done = true;
    clearTimeout(timer);
    if (panel.isConnected) furthest.clear();
    panel.remove();
  }
}
