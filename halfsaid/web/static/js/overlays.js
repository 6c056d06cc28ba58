// What lies over a screen: dialogs, messages and the progress of slow work.

import { get, isGuest, post } from "./api.js";
import { actions, button, iconButton } from "./controls.js";
import { h, put } from "./dom.js";
import { moon } from "./parts.js";
import { percent, say } from "./words.js";

const TOAST_MILLISECONDS = 9000;
const POLL_MILLISECONDS = 600;
const SAME_WAIT_MILLISECONDS = 5000;

/** Its `closed` resolves to what it is closed with. */
export function dialog(title, look, ...content) {
  const close = iconButton("close", say("page.button.close"), () => box.close());
  const box = h(
    "dialog",
    { class: look, "aria-label": title, onclose: () => box.remove() },
    h("header.row", h("h2", title), close),
    content,
  );
  box.closed = new Promise((resolve) => (box.onclose = () => resolve(box.returnValue)));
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
export async function ask(title, text, yes, no = say("menu.keep")) {
  const answer = (look, label) => button(look, () => box.close(label), label);
  const box = dialog(title, "narrow", h("p", text), actions(answer("", no), answer("danger", yes)));
  return (await box.closed) === yes;
}

export const dismissToast = () => document.querySelector(".toast")?.remove();

export function toast(message) {
  const dismiss = iconButton("close", say("page.button.dismiss"), dismissToast);
  const note = h("div.toast.row.ivory", h("p", message), dismiss);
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
    h("small.quiet", say("page.first_time")),
  ];
}

export const cancelButton = () =>
  button(
    "small",
    attempt(() => post("progress/cancel")),
    say("page.models.cancel"),
  );

/**
 * If the work is slow, show what the server is doing until it is done. Unless the work `mayLoad` a
 * game's cards and models, any load that is under way is another game's.
 */
export async function patiently(label, work, { mayLoad = false } = {}) {
  const [doing, cancel] = [h("div", { role: "status" }), cancelButton()];
  const panel = h("div.patience.row", moon(), doing, cancel);
  let done = false;
  if (Date.now() - lastShown > SAME_WAIT_MILLISECONDS) furthest.clear();
  const poll = async () => {
    const { step, is_loading } = isGuest() ? {} : await get("progress").catch(() => ({}));
    if (done) return;
    put(doing, loading(is_loading && !mayLoad ? null : step, label));
    cancel.hidden = !(is_loading && mayLoad);
    if (!panel.isConnected) document.body.append(panel);
    timer = setTimeout(poll, POLL_MILLISECONDS);
  };
  let timer = setTimeout(poll, POLL_MILLISECONDS);
  const stop = () => {
    done = true;
    clearTimeout(timer);
    if (panel.isConnected) furthest.clear();
    panel.remove();
    removeEventListener("hashchange", stop);
  };
  // The wait belongs to the screen that began it.
  addEventListener("hashchange", stop);
  try {
    return await work;
  } finally {
    stop();
  }
}
