// Where the storyteller types, mimes, speaks or sings a clue, and asks the coach about it.

import { post } from "../api.js";
import { button, h, icon, put } from "../dom.js";
import { turnDraft } from "../drafts.js";
import { attempt, patiently } from "../overlays.js";
import { meter } from "../parts.js";
import { capital, percent } from "../words.js";
import { emojiPicker } from "./emoji.js";
import { mayListen, microphone } from "./microphone.js";

const EXAMPLES = {
  words: "A word, a saying, a title…",
  sound: "Spell out a sound: whoosh, tick-tock…",
  mime: "Act it out in emoji",
  song: "Type or sing a line of a song",
};
// No encoder cuts a text of fewer bytes short.
const SAFELY_SHORT = 60;
const CUT_SHORT = "That clue is long: the bots will read only its beginning.";

export function composer(game) {
  const { cards, clue_kinds } = game.prompt.choices;
  const needsCard = cards.length > 0;
  const draft = turnDraft(game.snapshot);
  let card = draft.get("card");
  let kind = draft.get("kind", "words");
  // A mime is kept apart from the words, which the other kinds share.
  const texts = draft.get("texts", { words: "", mime: "" });
  const medium = () => (kind === "mime" ? "mime" : "words");
  let checking;

  const field = h(
    "input",
    {
      type: "text",
      "aria-label": "Your clue",
      placeholder: EXAMPLES[kind],
      autocomplete: "off",
      dir: "auto",
      oninput: edited,
    },
  );
  const feedback = h("p.feedback", { role: "status" });
  const clue = () => field.value.trim();
  const warn = (words) => put(feedback, h("span.warning", words));

  function problem() {
    if (needsCard && !card) return "Pick a card first.";
    if (!clue()) return "Give a clue first.";
    return tooLong();
  }

  function tooLong() {
    const over = [...clue()].length - game.longestText;
    return over > 0 &&
      `A clue may have ${game.longestText.toLocaleString("en-GB")} characters: cut ${over.toLocaleString("en-GB")}.`;
  }

  function edited() {
    texts[medium()] = field.value;
    draft.set("texts", texts);
    // Once it holds a clue, a stray Enter there would give it.
    field.toggleAttribute("data-start", !needsCard && !field.value);
    clearTimeout(checking);
    put(feedback);
    if (tooLong()) return warn(tooLong());
    if (new Blob([clue()]).size < SAFELY_SHORT || !game.mayBeCoached) return;
    checking = setTimeout(async () => {
      const asked = clue();
      const reply = await post(`${game.path}/coach`, { clue: asked }).catch(() => ({}));
      if (reply.cut_short && asked === clue() && !feedback.firstChild) warn(CUT_SHORT);
    }, 400);
  }

  const coach = attempt(async () => {
    if (problem()) return warn(problem());
    const asked = { clue: clue(), card, kind };
    const { share, verdict, cut_short } = await patiently(
      "The coach is thinking",
      post(`${game.path}/coach`, asked),
    );
    if (asked.clue !== clue() || asked.card !== card) return;
    const { bots, friends } = game.snapshot;
    const crowd = !friends && bots.every((bot) => bot === "normal") ? "the table" : "normal bots";
    put(
      feedback,
      meter(share),
      h("span", h("b", `About ${percent(share)}`), ` of ${crowd} would find it. `, verdict),
      cut_short && h("span.warning", CUT_SHORT),
    );
  });

  function onsubmit(event) {
    event.preventDefault();
    if (problem()) return warn(problem());
    clearTimeout(checking);
    game.move({ type: "tell", clue: clue(), card, kind });
  }

  const emoji = emojiPicker((sign) => {
    field.value = sign
      ? field.value + sign
      : [
        ...new Intl.Segmenter().segment(field.value),
      ].slice(0, -1).map((part) => part.segment).join("");
    edited();
  });
  const mic = microphone(game.signal, feedback, (words) => {
    field.value = words;
    edited();
    put(feedback, "Is that what you said? Mend it if not, then give the clue.");
    field.focus();
  });

  const kinds = clue_kinds.map((name) => button("", () => setKind(name), capital(name)));
  function setKind(name) {
    kind = name;
    draft.set("kind", kind);
    field.value = texts[medium()];
    kinds.forEach((control, at) => (control.ariaPressed = clue_kinds[at] === name));
    field.placeholder = EXAMPLES[name];
    emoji.hidden = name !== "mime";
    mic.hidden = name === "mime" || !mayListen();
    edited();
  }
  setKind(kind);

  const form = h(
    "form.composer",
    { onsubmit },
    h("div.segments", { role: "group", "aria-label": "Kind of clue" }, kinds),
    h("div.field", field, mic),
    needsCard && game.mayBeCoached && button("coach", coach, icon("bulb"), "Coach"),
    h("button.button.primary", { type: "submit" }, "Give the clue"),
    emoji,
    feedback,
  );
  form.focusClue = () => field.focus({ preventScroll: true });
  form.setCard = (picked) => {
    card = picked;
    draft.set("card", card);
    edited();
    // On a phone the keyboard would cover the cards.
    if (matchMedia("(pointer: fine)").matches) form.focusClue();
  };
  return form;
}
