// Choosing a deck, and adding one from a zip, a folder or loose pictures.

import { post, remove, send } from "../api.js";
import { announce, h, icon, iconButton, put } from "../dom.js";
import { ask, attempt, progressBar } from "../overlays.js";
import { picture } from "../parts.js";
import { count } from "../words.js";

const USEFUL = /^[^.~].*\.(jpe?g|jpe|jfif|png|webp|gif|bmp|tiff?|avif|hei[cf]|zip)$|^cards(-second)?\.(csv|tsv|xlsx)$/i;

export function deckChooser(decks, order) {
  const shelf = h("div.decks");
  const status = h("div.upload", { role: "status" });

  const discard = attempt(async (deck) => {
    if (!(await ask(`Remove ${deck.name}?`, "Saved games that use this deck will no longer open.", "Remove"))) {
      return;
    }
    await remove(`decks/${deck.key}`);
    decks.splice(decks.indexOf(deck), 1);
    if (order.deck === deck.key) order.deck = decks[0].key;
    draw();
  });

  function box(deck) {
    const about = deck.error ?? `${count(deck.cards, "card")}${deck.notes ? "" : " · no notes, so it needs CLIP"}`;
    const choice = {
      type: "radio",
      name: "deck",
      checked: deck.key === order.deck,
      disabled: "error" in deck,
    };
    return h(
      "div.deck",
      h(
        "label",
        h("input.unseen", { ...choice, onchange: () => (order.deck = deck.key) }),
        h("span.stack", deck.samples?.map((card) => picture(card, { decorative: true }))),
        h("span", h("b", deck.name), h("small", about)),
      ),
      deck.removable && iconButton("bin", `Remove ${deck.name}`, () => discard(deck)),
    );
  }

  const draw = () => put(shelf, decks.map(box));

  const add = attempt(async (gathering, name) => {
    try {
      const deck = await upload(await gathering, name, (step) => put(status, progressBar(step)));
      decks.push(deck);
      order.deck = deck.key;
      draw();
      announce(`${deck.name} is ready.`);
      put(
        status,
        deck.left > 0 && h("p.quiet", `Left out: ${count(deck.left, "file")} of other kinds.`),
      );
    } catch (error) {
      put(status, h("p.warning", error.message));
    }
  });

  function onchange({ target }) {
    add([...target.files]);
    target.value = "";
  }

  function ondrop({ dataTransfer }) {
    zone.classList.remove("over");
    const entries = [...dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.some((entry) => entry.isDirectory)) add([...dataTransfer.files]);
    else add(filesOf(entries), entries.length === 1 ? entries[0].name : undefined);
  }

  const zone = h(
    "label.drop",
    {
      ondrop,
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
    },
    h("input.unseen", { type: "file", multiple: true, onchange }),
    icon("upload"),
    h(
      "span",
      h("b", "Play with your own pictures"),
      h(
        "small",
        "Drop a zip, a folder or pictures here, or choose them. They stay on this computer.",
      ),
    ),
  );
  return h("fieldset", h("legend", "Deck"), draw(), zone, status);
}

async function upload(given, name, report) {
  const files = given.filter((file) => USEFUL.test(file.name));
  if (!files.length) throw new Error("There is no picture or zip among those files.");
  const { key } = await post("uploads");
  for (const [done, file] of files.entries()) {
    report({ task: "Copying the pictures", done, total: files.length });
    await send(`uploads/${key}?${new URLSearchParams({ name: file.name })}`, file);
  }
  report({ task: "Looking at the pictures" });
  return { ...(await post(`uploads/${key}`, { name })), left: given.length - files.length };
}

async function filesOf(entries) {
  const files = [];
  for (const entry of entries) {
    if (entry.name.startsWith(".")) continue;
    if (entry.isFile) {
      files.push(await new Promise((resolve, reject) => entry.file(resolve, reject)));
      continue;
    }
    // A reader hands over a folder in batches.
    const reader = entry.createReader();
    const batch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await batch(); some.length; some = await batch()) {
      files.push(...(await filesOf(some)));
    }
  }
  return files;
}
