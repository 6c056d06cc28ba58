// Adding pictures or a spreadsheet of notes to a deck that is there already.

import { h, put } from "../dom.js";
import { progressBar, toast } from "../overlays.js";
import { dropZone } from "../screens/drop-zone.js";
import { additionsIn, leftBehind, upload } from "../screens/upload.js";
import { entry, say } from "../words.js";

/** `onadded` is called after each lot of files that has been taken in. */
export function addingZone(signal, deck, onadded) {
  const [news, progress] = [h("div"), h("div")];
  let queue = Promise.resolve();

  async function add(gathering) {
    put(news);
    try {
      for (const lot of additionsIn(await gathering)) {
        const report = (step) => put(progress, progressBar(step));
        news.append(...outcome(deck, await upload({ ...lot, deck: deck.key }, report)));
        onadded();
      }
    } catch (error) {
      const text = say("teaching.added.failed", { cause: error.message });
      if (signal.aborted) toast(text);
      else news.append(h("p.warning", text));
    }
    put(progress);
  }

  const zone = dropZone(entry("teaching.added.drop"), (gathering) => {
    queue = queue.then(() => add(gathering));
  });
  return h("div", zone, h("div.upload", { role: "status" }, news, progress));
}

function outcome({ name }, { pictures, noted, notices, left }) {
  const done = [
    pictures > 0 && say("teaching.added.pictures", { count: pictures }),
    noted > 0 && say("teaching.added.noted", { count: noted }),
  ].filter(Boolean);
  return [
    h("p", done.join(" ") || say("teaching.added.nothing")),
    ...notices.map((text) => h("p.warning", text)),
    ...leftBehind({ name, left, notes: noted > 0 }).map((text) => h("p.quiet", text)),
  ];
}
