// A deck's screen: what the bots see in each card, and the means of teaching them.

import { get, post } from "../api.js";
import { button } from "../controls.js";
import { changeDetector, h, icon, put, show } from "../dom.js";
import { attempt, progressBar, toast } from "../overlays.js";
import { siteBar } from "../parts.js";
import { say } from "../words.js";
import { addingZone } from "./adding.js";
import { cardList } from "./card-list.js";
import { largeModelSwitch } from "./large-model.js";

const POLL_MILLISECONDS = 700;

/** The set-up screen's own entry in the history has its choices, and perhaps a table's. */
function goBack() {
  if (history.length > 1) history.back();
  else location.hash = "#/new";
}

export async function deckScreen(signal, key) {
  const path = `decks/${key}`;
  let state = await get(`${path}/cards`);
  signal.throwIfAborted();
  const { deck } = state;
  const [looking, describing] = [h("div.work"), h("div.work")];
  const [bar, describer] = [h("div"), h("div.describer")];
  const [lookingChanged, describerChanged] = [changeDetector(), changeDetector()];
  let timer;

  // Requests go one at a time, so that no reply is older than one that has been shown.
  let queue = Promise.resolve();
  function inTurn(work) {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  }

  function teach(digest, lesson) {
    const save = async () => {
      const card = await post(`${path}/cards/${digest}`, lesson);
      state.cards = state.cards.map((each) => (each.digest === digest ? card : each));
      cards.update(state.cards);
      // The bots see each card against the others that are dealt.
      if ("is_left_out" in lesson) poll();
      return true;
    };
    return inTurn(save).catch((error) => toast(error.message));
  }

  async function catchUp() {
    const work = await get(`${path}/work`);
    if (work.version === state.work.version) state.work = work;
    else state = await get(`${path}/cards`);
    draw();
  }

  function poll() {
    clearTimeout(timer);
    if (signal.aborted) return;
    inTurn(catchUp).catch((error) => signal.aborted || toast(error.message));
  }

  const order = (label, action, body) =>
    button(
      "",
      attempt(() => post(`${path}/${action}`, body).then(poll)),
      label,
    );

  function drawLooking({ is_running, step, failure }) {
    // A look at pictures that the model has seen before is over too soon to be shown.
    const isShown = is_running && (step || state.cards.every(({ seen }) => !seen.length));
    if (!lookingChanged(isShown, step, failure)) return;
    put(
      looking,
      isShown && progressBar(step, say("teaching.looking")),
      failure && [
        h("p.warning", { role: "alert" }, say("teaching.cannot_look", { cause: failure })),
        order(say("page.button.again"), "look"),
      ],
    );
  }

  function drawDescribing({ is_running, step, failure }) {
    const offer = state.describer;
    put(bar, is_running && progressBar(step, say("teaching.describe.task")));
    if (!describerChanged(is_running, is_running || offer, failure)) return;
    const start = offer && [
      order(say("teaching.describe.start", { count: offer.cards }), "describe", { on: true }),
      h("small.quiet", say("teaching.describe.help", offer)),
    ];
    put(
      describer,
      is_running ? order(say("teaching.describe.stop"), "describe", { on: false }) : start,
      failure && h("p.warning", { role: "alert" }, failure),
    );
  }

  function draw() {
    const jobs = [state.work.looking ?? {}, state.work.describing ?? {}];
    cards.update(state.cards);
    drawLooking(jobs[0]);
    drawDescribing(jobs[1]);
    clearTimeout(timer);
    if (jobs.some((job) => job.is_running)) timer = setTimeout(poll, POLL_MILLISECONDS);
  }

  const cards = cardList(signal, deck.is_built_in ? null : teach);
  put(describing, bar, describer);
  draw();
  show(
    deck.name,
    siteBar(),
    h(
      "main.page.wide.teaching",
      h("div.heading", h("h1", deck.name), button("", goBack, icon("back"), say("teaching.back"))),
      h("p.lead", say(deck.is_built_in ? "teaching.lead.built_in" : "teaching.lead.own")),
      !deck.is_built_in &&
        h(
          "div.panel.tools",
          addingZone(signal, deck, poll),
          largeModelSwitch(deck, poll),
          describing,
        ),
      looking,
      cards,
    ),
  );
}
