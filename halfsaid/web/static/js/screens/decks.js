// Choosing one deck or several, and adding, renaming and removing the person's own.

import { get, post, remove } from "../api.js";
import {
  actions,
  captioned,
  form,
  iconButton,
  radio,
  submitButton,
  textField,
  toggle,
} from "../controls.js";
import { announce, h, icon, put } from "../dom.js";
import { ask, attempt, dialog, progressBar } from "../overlays.js";
import { thumbnail } from "../parts.js";
import { largeModelSwitch } from "../teaching/large-model.js";
import { entry, list, say } from "../words.js";
import { dropZone } from "./drop-zone.js";
import { leftBehind } from "./upload.js";
import { enqueue, isUploading, uploadsDone, watchUploads } from "./upload-queue.js";

const MOST_NAMED = 3;

/**
 * Keeps `order.deck`, a list of keys, and calls `onchange` with the number of cards in them.
 * Its `settled()` waits for uploads, and resolves to whether they went well.
 */
export function deckChooser(signal, decks, order, onchange) {
  const boxes = h("div.decks");
  const mixer = h("div.mixer");
  const findings = h("div.findings");
  const news = h("div");
  const progress = h("div");
  const chooser = h("fieldset", h("legend", say("decks.legend")), boxes, findings, mixer);
  const playable = () => decks.filter((deck) => !("error" in deck));
  const chosen = () => decks.filter(({ key }) => order.deck.includes(key));
  const builtIn = playable().filter((deck) => deck.is_built_in);
  const isAllBuiltIn = () =>
    order.deck.length === builtIn.length && builtIn.every(({ key }) => order.deck.includes(key));
  let mixing = order.deck.length > 1 && !isAllBuiltIn();
  let failures = 0;

  const discard = attempt(async (deck) => {
    const question = say("decks.remove.question", { deck: deck.name });
    if (!(await ask(question, say("decks.remove.text"), say("decks.remove.confirm")))) return;
    await remove(`decks/${deck.key}`);
    decks.splice(decks.indexOf(deck), 1);
    put(news);
    draw();
    announce(say("decks.remove.done", { deck: deck.name }));
    boxes.querySelector(":checked").focus();
  });

  async function rename(deck) {
    if (!(await askName(deck))) return;
    draw();
    boxes.querySelector(`[data-deck="${deck.key}"] button`).focus();
  }

  function pick(key, input) {
    const others = mixing ? order.deck.filter((each) => each !== key) : [];
    // A game needs one deck at least.
    input.checked ||= !others.length;
    order.deck = input.checked ? [...others, key] : others;
    report();
  }

  function box(deck) {
    const kind = { type: mixing ? "checkbox" : "radio", disabled: "error" in deck };
    const isChosen = order.deck.includes(deck.key) && (mixing || order.deck.length === 1);
    return h(
      "div.deck.row",
      { "data-deck": deck.key },
      h(
        "label.row",
        radio("deck", isChosen, ({ target }) => pick(deck.key, target), kind),
        h("span.stack", deck.samples?.map(thumbnail)),
        captioned(deck.name, summary(deck)),
      ),
      deck.removable && [
        iconButton("quill", say("decks.rename.label", { deck: deck.name }), () => rename(deck)),
        iconButton("bin", say("decks.remove.label", { deck: deck.name }), () => discard(deck)),
      ],
    );
  }

  function allBuiltInBox() {
    const choose = () => {
      order.deck = builtIn.map(({ key }) => key);
      report();
    };
    const help = say("decks.all_built_in.help", {
      decks: list(builtIn.map(({ name }) => name)),
      count: builtIn.reduce((sum, deck) => sum + deck.cards, 0),
    });
    const samples = [0, 1, 2].map((at) => builtIn[at % builtIn.length].samples[at]);
    return h(
      "div.deck.row",
      h(
        "label.row",
        radio("deck", isAllBuiltIn(), choose),
        h("span.stack", samples.map(thumbnail)),
        captioned(say("decks.all_built_in.label"), help),
      ),
    );
  }

  function report() {
    const some = chosen();
    const total = h("p.quiet");
    const counted = (cards) => {
      put(total, say("decks.mixed", { count: cards, decks: some.length }));
      onchange(cards);
    };
    put(
      findings,
      some.length > 1
        ? mixing && total
        : some[0].too_small &&
            h("p.warning", say("decks.too_small", { too_small: some[0].too_small })),
      some.map(remarks),
      some.map(teachingLink),
      some.length === 1 && largeModelSwitch(some[0]),
    );
    counted(some.reduce((sum, deck) => sum + deck.cards, 0));
    if (!findings.contains(total)) return;
    // Only the server knows which pictures the decks have in common.
    get(`cards?${new URLSearchParams(some.map(({ key }) => ["deck", key]))}`).then(
      ({ cards }) => findings.contains(total) && counted(cards),
      () => {},
    );
  }

  function mix(on) {
    mixing = on;
    if (!on && !isAllBuiltIn()) order.deck = order.deck.slice(-1);
    put(
      boxes,
      builtIn.map(box),
      builtIn.length > 1 && !on && allBuiltInBox(),
      decks.filter((deck) => !builtIn.includes(deck)).map(box),
    );
    report();
  }

  function draw() {
    const keys = playable().map(({ key }) => key);
    order.deck = order.deck.filter((key) => keys.includes(key));
    if (!order.deck.length) order.deck = keys.slice(0, 1);
    mix(mixing && keys.length > 1);
    const [label, hint] = [say("decks.mix.label"), say("decks.mix.help")];
    put(mixer, keys.length > 1 && toggle(label, hint, mixing, mix));
  }

  function receive({ deck, error }) {
    if (error) {
      failures += 1;
      news.append(h("p.warning", error.message));
      news.scrollIntoView({ block: "nearest" });
      return;
    }
    if (!decks.some(({ key }) => key === deck.key)) decks.push(deck);
    order.deck = [...order.deck, deck.key];
    draw();
    announce(deck.too_small ?? say("upload.ready", { deck: deck.name }));
    news.append(...leftBehind(deck).map((text) => h("p.quiet", text)));
  }

  function follow({ outcomes, step, waiting }) {
    outcomes.forEach(receive);
    const next = waiting > 0 && h("p.quiet", say("upload.waiting", { count: waiting }));
    put(progress, step && [progressBar(step), next]);
  }

  function add(gathering) {
    if (!isUploading()) put(news);
    enqueue(gathering);
  }

  async function settled() {
    const before = failures;
    await uploadsDone();
    return failures === before;
  }

  const zone = dropZone(entry("upload.drop"), add);
  chooser.append(zone, h("div.upload", { role: "status" }, news, progress));
  draw();
  watchUploads(signal, follow);
  return Object.assign(chooser, { settled });
}

function summary(deck) {
  if ("error" in deck) return deck.error.split("\n")[0];
  const notes =
    deck.noted < deck.cards &&
    say(`decks.summary.${deck.noted ? "noted" : "bare"}`, { count: deck.noted });
  return [
    say("decks.cards", { count: deck.cards }),
    deck.too_small ? say("decks.summary.too_few") : notes,
  ]
    .filter(Boolean)
    .join(" · ");
}

function teachingLink({ key, name, is_built_in }) {
  const label = say(`teaching.open.${is_built_in ? "built_in" : "own"}`, { deck: name });
  return h("a.row", { href: `#/deck/${key}` }, icon("eye"), label);
}

/** What `deck check` would say, with the lesser part folded away. */
function remarks({ name, notices, warnings }) {
  const folded = [...notices.slice(MOST_NAMED), ...warnings];
  return [
    notices.slice(0, MOST_NAMED).map((text) => h("p.warning", text)),
    folded.length > 0 &&
      h(
        "details",
        h("summary", say("decks.more", { deck: name })),
        folded.map((text) => h("p.quiet", text)),
      ),
  ];
}

/** Resolves to whether the deck was renamed. */
function askName(deck) {
  const input = textField(say("decks.rename.field"), {
    value: deck.name,
    required: true,
    maxlength: 80,
  });
  const problem = h("p.warning", { role: "alert" });
  async function save() {
    try {
      deck.name = (await post(`decks/${deck.key}`, { name: input.value })).name;
      box.close("renamed");
    } catch (error) {
      put(problem, error.message);
    }
  }
  const parts = [
    h("div.field.row.ivory", input),
    problem,
    actions(submitButton(say("decks.rename.confirm"))),
  ];
  const box = dialog(say("decks.rename.title"), "narrow", form("", save, parts));
  input.focus();
  input.select();
  return box.closed;
}
