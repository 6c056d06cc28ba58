// Makes clicks and keys mean the same in every browser and layout, and drops the unmeant ones.

const ANSWERS = ".card, :is(.dock, .desk) .button:not(.round, .emoji *)";

export const hasKeyboard = () => matchMedia("(pointer: fine)").matches;

/** The letter or digit of a key: the one it types, or else the one in its place on a US layout. */
export function shortcut({ key, code }) {
  if (/^[a-z\d]$/i.test(key)) return key.toLowerCase();
  const place = /^[ -~]$/.test(key) ? /^Digit(.)$/ : /^(?:Digit|Key)(.)$/;
  return code.match(place)?.[1].toLowerCase();
}

/** In a text field, a key that gives the keyboard back to the cards or the board. */
export const leavesField = ({ key, isComposing }) =>
  !isComposing && ["Escape", "ArrowUp"].includes(key);

export function guardInput() {
  const ignore = (types, when) => {
    const listener = (event) => {
      if (!when(event)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const type of types) addEventListener(type, listener, true);
  };

  // The second half of a double click, or a held key, would land on whatever the first brought up.
  let firstDialog = null;
  ignore(["mousedown", "click"], ({ detail, target }) => {
    const dialog = target.closest("dialog");
    if (detail === 1) firstDialog = dialog;
    return detail > 1 && (dialog !== firstDialog || target.closest(ANSWERS));
  });
  ignore(["keydown"], ({ repeat, key }) => repeat && key === "Enter");
  // What waits for the server stays as it was sent. Unlike `inert`, this keeps the focus.
  ignore(["mousedown", "click", "beforeinput"], ({ target }) => target.closest("[aria-busy=true]"));

  // Safari does not focus a clicked button, so the next key would act on another.
  addEventListener(
    "click",
    ({ detail, target }) => {
      if (detail && target instanceof Element)
        target.closest("button")?.focus({ preventScroll: true });
    },
    true,
  );
  // A file dropped beside its target would otherwise replace the page.
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(
      type,
      (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
    );
  }
}
