// The Memory screen: what the bots remember of the person, their Dibs rulings, and wiping either.

import { get, lobby, post, remove } from "../api.js";
import { button, iconButton, pills, toggle } from "../controls.js";
import { focusOn, h, icon, put } from "../dom.js";
import { ask, attempt } from "../overlays.js";
import { empty, picture, showPage } from "../parts.js";
import { quoted, say } from "../words.js";

const MOST_CLUES = 6;

export async function memory(signal) {
  const [{ usual }, { decks, last_played }] = await Promise.all([lobby(), get("decks")]);
  const sound = decks.filter((deck) => !deck.error);
  const body = h("div.remembered");
  const likely = [last_played, usual.deck]
    .flat()
    .map((key) => sound.find((deck) => deck.key === key));
  let chosen = likely.find(Boolean) ?? sound[0];
  let latest;

  const recall = (deck) => get(`memory?deck=${deck.key}`);

  const forgetting = (what, path, values) =>
    attempt(async () => {
      const [question, text] = ["question", "text"].map((part) =>
        say(`memory.forget.${what}.${part}`, values),
      );
      if (!(await ask(question, text, say("memory.forget.confirm")))) return;
      await remove(path);
      await choose(chosen);
      // The button that had the keyboard has gone.
      const near = path.startsWith("rulings") && body.querySelector(".heading:has(+ .rulings)");
      focusOn(near || body, { preventScroll: false });
    });
  const label = (what, values) => say(`memory.forget.${what}.label`, values);
  const wipe = (what, path, values) =>
    button("", forgetting(what, path, values), icon("bin"), label(what, values));

  function ruling([thing, category, upheld]) {
    const call = { thing, category };
    const forget = forgetting("ruling", `rulings?${new URLSearchParams(call)}`, call);
    return h(
      "li.row",
      h(
        "span.badge",
        { class: upheld ? "gold" : "" },
        say(`memory.ruling.${upheld ? "upheld" : "lost"}`),
      ),
      h("p", h("b", thing), ` ${category}`),
      iconButton("bin", label("ruling", call), forget),
    );
  }

  /** Replies may come in any order, and only the last one asked for is shown. */
  async function choose(deck) {
    chosen = deck;
    body.ariaBusy = true;
    const asked = recall(deck).then(
      (known) => remembered(deck, known),
      (error) => empty(say("memory.not_shown", { deck: deck.name }), error.message),
    );
    latest = asked;
    const content = await asked;
    if (asked !== latest) return;
    put(body, content);
    body.ariaBusy = false;
  }

  function remembered(deck, known) {
    const here = known.impressions.length;
    return [
      h(
        "div.heading",
        h("h2", say("memory.here", { count: here, deck: deck.name })),
        here > 0 && wipe("deck", `memory?deck=${deck.key}`, { deck: deck.name }),
        known.total > here && wipe("all", "memory"),
      ),
      here ? cards(known) : empty(say("memory.none.title"), say("memory.none.text")),
      known.elsewhere > 0 && [
        h(
          "div.heading",
          h("h2", say("memory.elsewhere", { count: known.elsewhere })),
          wipe("elsewhere", "memory/elsewhere"),
        ),
        h("p.quiet", say("memory.other_decks")),
      ],
      known.rulings.length > 0 && [
        h("div.heading", h("h2", say("memory.rulings")), wipe("rulings", "rulings")),
        h("ul.panel.rulings", known.rulings.map(ruling)),
      ],
    ];
  }

  const known = await recall(chosen);
  signal.throwIfAborted();
  put(body, remembered(chosen, known));
  showPage(
    "memory",
    say("memory.heading"),
    h("p.lead", say("memory.lead")),
    h(
      "div.panel",
      memorySwitch(known.on, async () => (await recall(chosen)).on),
    ),
    sound.length > 1 &&
      pills(
        say("memory.deck"),
        sound.map((each) => [each, each.name]),
        chosen,
        choose,
      ),
    body,
  );
}

/** It comes to rest on what is saved, whatever fails and however fast it is flicked. */
function memorySwitch(saved, readSaved) {
  const save = attempt(async () => {
    try {
      while (input.checked !== saved) {
        const on = input.checked;
        await post("memory", { on });
        saved = on;
      }
    } catch (error) {
      input.checked = saved = await readSaved().catch(() => saved);
      throw error;
    }
  });
  const hint = say("memory.switch.help");
  const control = toggle(say("memory.switch.label"), hint, saved, save);
  const input = control.querySelector("input");
  return control;
}

function cards({ impressions, pictures }) {
  const byCard = Map.groupBy(impressions.toReversed(), ({ card }) => card);
  const line = ({ how, clue }) =>
    h("li", h("small", say(`memory.how.${how}`)), h("span", quoted(clue)));
  const more = (rest) =>
    h(
      "li",
      h(
        "details",
        h("summary.quiet", say("memory.more", { count: rest.length })),
        h("ul", rest.map(line)),
      ),
    );
  const entry = ([card, all]) =>
    h(
      "li.panel",
      picture(pictures[card]),
      h(
        "ul",
        all.slice(0, MOST_CLUES).map(line),
        all.length > MOST_CLUES && more(all.slice(MOST_CLUES)),
      ),
    );
  return h("ul.impressions", [...byCard].map(entry));
}
