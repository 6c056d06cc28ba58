// The Memory screen: what the bots remember of the person, their Dibs rulings, and wiping either.

import { get, lobby, post, remove } from "../api.js";
import { button, iconButton, pills, toggle } from "../controls.js";
import { focusOn, h, icon, put } from "../dom.js";
import { ask, attempt } from "../overlays.js";
import { empty, picture, showPage } from "../parts.js";
import { count, quoted } from "../words.js";

const HOW = { told: "Your clue", gave: "Your decoy for", voted: "Your vote for" };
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

  const forgetting = (label, path, text) =>
    attempt(async () => {
      if (!(await ask(`${label}?`, `${text} This cannot be undone.`, "Forget"))) return;
      await remove(path);
      await choose(chosen);
      // The button that had the keyboard has gone.
      const near = path.startsWith("rulings") && body.querySelector(".heading:has(+ .rulings)");
      focusOn(near || body, { preventScroll: false });
    });
  const wipe = (label, path, text) => button("", forgetting(label, path, text), icon("bin"), label);

  function ruling([thing, category, upheld]) {
    const label = `Forget ${quoted(`${thing} ${category}`)}`;
    const path = `rulings?${new URLSearchParams({ thing, category })}`;
    const forget = forgetting(label, path, "The referee will go back to its own opinion of it.");
    return h(
      "li.row",
      h("span.badge", { class: upheld ? "gold" : "" }, upheld ? "Yes" : "No"),
      h("p", h("b", thing), ` ${category}`),
      iconButton("bin", label, forget),
    );
  }

  /** Replies may come in any order, and only the last one asked for is shown. */
  async function choose(deck) {
    chosen = deck;
    body.ariaBusy = true;
    const asked = recall(deck).then(
      (known) => remembered(deck, known),
      (error) => empty(`${deck.name} cannot be shown`, error.message),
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
        h("h2", `${count(here, "memory", "memories")} of ${deck.name}`),
        here > 0 &&
          wipe(
            `Forget this deck: ${deck.name}`,
            `memory?deck=${deck.key}`,
            "The bots will forget what you did with these cards.",
          ),
        known.total > here &&
          wipe(
            "Forget every deck",
            "memory",
            "The bots will forget all your clues, decoys and votes.",
          ),
      ),
      here
        ? cards(known)
        : empty("You are strangers still", "Finish a round with this deck, and it will show here."),
      known.elsewhere > 0 && [
        h(
          "div.heading",
          h("h2", `${count(known.elsewhere, "memory", "memories")} of other decks`),
          wipe(
            "Forget the other decks",
            "memory/elsewhere",
            "The bots will forget what you did with the decks that are not on this page.",
          ),
        ),
        h("p.quiet", "Those decks were removed, or were given on the command line."),
      ],
      known.rulings.length > 0 && [
        h(
          "div.heading",
          h("h2", "Your rulings in Dibs"),
          wipe("Forget my rulings", "rulings", "The referee will go back to its own opinions."),
        ),
        h("ul.panel.rulings", known.rulings.map(ruling)),
      ],
    ];
  }

  const known = await recall(chosen);
  signal.throwIfAborted();
  put(body, remembered(chosen, known));
  showPage(
    "memory",
    "They get to know you",
    h(
      "p.lead",
      "After each reveal the bots remember your clue, your decoy and your vote, as old friends would, and whether you found their card. It all stays on this computer.",
    ),
    h(
      "div.panel",
      memorySwitch(known.on, async () => (await recall(chosen)).on),
    ),
    sound.length > 1 &&
      pills(
        "Deck",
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
  const hint = "While this is off, they learn nothing new and use nothing old.";
  const control = toggle("Let the bots remember me", hint, saved, save);
  const input = control.querySelector("input");
  return control;
}

function cards({ impressions, pictures }) {
  const byCard = Map.groupBy(impressions.toReversed(), ({ card }) => card);
  const line = ({ how, clue }) => h("li", h("small", HOW[how]), h("span", quoted(clue)));
  const more = (rest) =>
    h("li", h("details", h("summary.quiet", `and ${rest.length} more`), h("ul", rest.map(line))));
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
