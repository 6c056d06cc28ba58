// Where the storyteller types, mimes, speaks or sings a clue, and asks the coach about it.

import { post } from "../api.js";
import { hasKeyboard, leavesField } from "../clicks-and-keys.js";
import { button, form, segments, submitButton, textField } from "../controls.js";
import { h, icon, marked, put } from "../dom.js";
import { turnDraft } from "../drafts.js";
import { languageCheck } from "../other-language.js";
import { attempt, patiently } from "../overlays.js";
import { meter } from "../parts.js";
import { percent, pieces, say } from "../words.js";
import { emojiPicker } from "./emoji.js";
import { mayListen, microphone } from "./microphone.js";

/** @import { DixitGame } from "../types.js" */

// No encoder cuts a text of fewer bytes short.
const SAFELY_SHORT = 60;

/**
 * `onleave` takes the keyboard back to the cards, if there are any.
 * @param {DixitGame} game
 */
export function composer(game, onleave) {
  const { cards, clue_kinds } = game.prompt.choices;
  const needsCard = cards.length > 0;
  const draft = turnDraft(game.snapshot);
  let card = draft.get("card");
  let kind = draft.get("kind", "words");
  // A mime is kept apart from the words, which the other kinds share.
  const texts = draft.get("texts", { words: "", mime: "" });
  const medium = () => (kind === "mime" ? "mime" : "words");
  let checking;
  const language = languageCheck(game);

  const field = textField(say("tell.label.clue"), { dir: "auto", oninput: edited });
  field.addEventListener("keydown", (event) => {
    if (!needsCard || !leavesField(event)) return;
    event.preventDefault();
    onleave();
  });
  const feedback = h("p.feedback.flow", { role: "status" });
  const clue = () => field.value.trim();
  const warn = (words) => put(feedback, h("span.warning", words));

  function problem() {
    if (needsCard && !card) return say("tell.missing.card");
    if (!clue()) return say("tell.missing.clue");
    return tooLong();
  }

  function tooLong() {
    const over = [...clue()].length - game.longestText;
    return over > 0 && say("tell.too_long", { most: game.longestText, count: over });
  }

  function edited() {
    texts[medium()] = field.value;
    draft.set("texts", texts);
    game.intend(clue() || card ? { type: "tell", clue: clue(), card, kind } : null);
    // Once it holds a clue, a stray Enter there would give it.
    field.toggleAttribute("data-start", !needsCard && !field.value);
    clearTimeout(checking);
    put(feedback);
    if (tooLong()) return warn(tooLong());
    language.typed(clue());
    if (new Blob([clue()]).size < SAFELY_SHORT || !game.mayBeCoached) return;
    checking = setTimeout(async () => {
      const asked = clue();
      const reply = await post(`${game.path}/coach`, { clue: asked }).catch(() => ({}));
      if (reply.cut_short && asked === clue() && !feedback.firstChild) warn(say("tell.cut_short"));
    }, 400);
  }

  const coach = attempt(async () => {
    if (problem()) return warn(problem());
    const asked = { clue: clue(), card, kind };
    const { share, verdict, cut_short } = await patiently(
      say("coach.thinking"),
      post(`${game.path}/coach`, asked),
    );
    if (asked.clue !== clue() || asked.card !== card) return;
    const advice = pieces("coach.share", { share: percent(share), verdict });
    const warning = cut_short && h("span.warning", say("tell.cut_short"));
    put(feedback, meter(share), h("span", marked(advice)), warning);
  });

  const submit = attempt(async () => {
    if (problem()) return warn(problem());
    clearTimeout(checking);
    const told = { clue: clue(), card, kind };
    if (await language.mayPlay(told.clue)) game.move({ type: "tell", ...told });
  });

  const emoji = emojiPicker((sign) => {
    const last = new Intl.Segmenter().segment(field.value).containing(field.value.length - 1);
    field.value = sign ? field.value + sign : field.value.slice(0, last?.index);
    edited();
  });
  const mic = microphone(game.signal, game.snapshot.language, feedback, (words) => {
    field.value = words;
    edited();
    put(feedback, say("microphone.heard"));
    field.focus();
  });

  const options = clue_kinds.map((name) => [name, say(`tell.${name}.label`)]);
  const kinds = segments(say("tell.label.kinds"), options, setKind);
  function setKind(name) {
    kind = name;
    draft.set("kind", kind);
    field.value = texts[medium()];
    kinds.press(name);
    field.placeholder = say(`tell.${name}.example`);
    emoji.hidden = name !== "mime";
    mic.hidden = name === "mime" || !mayListen();
    edited();
  }
  setKind(kind);

  const whole = form(
    "composer flow",
    submit,
    kinds,
    h("div.field.row.ivory", field, mic),
    needsCard && game.mayBeCoached && button("coach", coach, icon("bulb"), say("coach.name")),
    submitButton(say("tell.label.send")),
    emoji,
    feedback,
  );
  whole.focusClue = () => field.focus({ preventScroll: true });
  whole.setCard = (picked) => {
    card = picked;
    draft.set("card", card);
    edited();
    // On a phone the keyboard would cover the cards.
    if (!hasKeyboard()) return;
    whole.focusClue();
    if (!field.value) put(feedback, h("span.quiet", say("tell.way_back")));
  };
  return whole;
}
