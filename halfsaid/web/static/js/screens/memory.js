import { get, lobby, post, remove } from "../api.js";
import { button, h, icon, put, show } from "../dom.js";
import { ask, attempt } from "../overlays.js";
import { empty, picture, pills, siteBar, toggle } from "../parts.js";
import { count, quoted } from "../words.js";

const HOW = { told: "Your clue", gave: "Your decoy for", voted: "Your vote for" };
const MOST_CLUES = 6;

export async function memory(signal) {
  const [{ usual }, { decks }] = await Promise.all([lobby(), get("decks")]);
  const sound = decks.filter((deck) => !deck.error);
  const body = h("div.remembered");
  let deck = sound.find(({ key }) => key === usual.deck) ?? sound[0];

  const wipe = (label, path, text) =>
    button(
      "",
      attempt(async () => {
        if (!(await ask(`${label}?`, `${text} This cannot be undone.`, "Forget"))) return;
        await remove(path);
        await load();
      }),
      icon("bin"),
      label,
    );

  async function load() {
    const known = await get(`memory?deck=${deck.key}`);
    const here = known.impressions.length;
    put(
      body,
      h(
        "div.heading",
        h("h2", `${count(here, "memory", "memories")} of ${deck.name}`),
        here > 0 &&
          wipe(
            "Forget this deck",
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
      known.rulings.length > 0 && [
        h(
          "div.heading",
          h("h2", "Your rulings in Dibs"),
          wipe("Forget my rulings", "rulings", "The referee will go back to its own opinions."),
        ),
        h(
          "ul.panel.rulings",
          known.rulings.map(
            ([thing, category, upheld]) => h(
              "li",
              h("span.badge", { class: upheld ? "gold" : "" }, upheld ? "Yes" : "No"),
              h("b", thing),
              ` ${category}`,
            ),
          ),
        ),
      ],
    );
    return known.on;
  }

  const on = await load();
  signal.throwIfAborted();
  const hint = "While this is off, they learn nothing new and use nothing old.";
  const choose = attempt((chosen) => {
    deck = chosen;
    return load();
  });
  show(
    "Memory",
    siteBar(),
    h(
      "main.page",
      h("h1", "They get to know you"),
      h(
        "p.lead",
        "After each reveal the bots remember your clue, your decoy and your vote, as old friends would. It all stays on this computer.",
      ),
      h(
        "div.panel",
        toggle(
          "Let the bots remember me",
          hint,
          on,
          (wanted) => attempt(() => post("memory", { on: wanted }))(),
        ),
      ),
      sound.length > 1 && pills("Deck", sound.map((each) => [each, each.name]), deck, choose),
      body,
    ),
  );
}

function cards({ impressions, pictures }) {
  const byCard = Map.groupBy(impressions.toReversed(), ({ card }) => card);
  const line = ({ how, clue }) => h("li", h("small", HOW[how]), h("span", quoted(clue)));
  const entry = ([card, all]) =>
    h(
      "li.panel",
      picture(pictures[card]),
      h(
        "ul",
        all.slice(0, MOST_CLUES).map(line),
        all.length > MOST_CLUES && h("li.quiet", `and ${all.length - MOST_CLUES} more`),
      ),
    );
  return h("ul.impressions", [...byCard].map(entry));
}
