// A place to drop files or folders on, or to choose files from.

import { captioned } from "../controls.js";
import { h, icon } from "../dom.js";
import { gather } from "./upload.js";

/** `add` is given a promise of what was dropped or chosen. */
export function dropZone({ label, help }, add) {
  function onchange({ target }) {
    if (target.files.length) add(gather([...target.files]));
    target.value = "";
  }

  function ondrop({ dataTransfer }) {
    zone.classList.remove("over");
    const entries = [...dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    add(gather([...dataTransfer.files], entries));
  }

  const zone = h(
    "label.drop.row",
    {
      ondrop,
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
    },
    h("input.unseen", { type: "file", multiple: true, onchange }),
    icon("upload"),
    captioned(label, help),
  );
  return zone;
}
