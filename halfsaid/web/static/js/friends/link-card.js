// The host's card with the table's links: the invitation, and the shared screen's.

import { actions, button, segments } from "../controls.js";
import { changeDetector, h, icon, marked, put } from "../dom.js";
import { toast } from "../overlays.js";
import { pieces, say } from "../words.js";

/** @import { FriendsGame } from "./game.js" */

const COPIED_MILLISECONDS = 2000;

/** @param {FriendsGame} game */
export function linkCard(game) {
  const card = h("section.panel.paper.poster.link-card");
  let of = "invite";
  let origin = 0;
  const hasChanged = changeDetector();
  // Makes the browser fetch the code again, once the link has changed.
  let edition = Date.now();
  const labels = ["invite", "screen"].map((name) => [name, say(`friends.link.${name}`)]);
  const kinds = segments(say("friends.link.which"), labels, (name) => {
    of = name;
    card.update();
    kinds.querySelector("[aria-pressed=true]").focus();
  });

  function advice(address) {
    const { links, can_join } = game.snapshot.friends;
    if (address.startsWith("http://127.0.0.1:")) return say("friends.link.no_network");
    if (of === "invite") return say(can_join ? "friends.link.scan" : "friends.link.full");
    const values = { address: new URL(address).host, code: links.screen_code };
    return marked(pieces("friends.link.type", values));
  }

  card.update = () => {
    const { links, can_join } = game.snapshot.friends;
    if (!hasChanged(links, of, origin, can_join)) return;
    if (!links) {
      const open = button("primary", () => game.decide("open"), say("friends.table.open"));
      return put(
        card,
        h("h2", say("friends.closed.title")),
        h("p", say("friends.closed.why")),
        open,
      );
    }
    origin %= links.origins.length;
    const address = links.origins[origin];
    const [page, secret] = of === "invite" ? ["join", links.invite] : ["screen", links.screen];
    const link = `${address}/#/${page}/${game.snapshot.id}/${secret}`;
    kinds.press(of);
    const another = () => {
      origin += 1;
      card.update();
    };
    edition += 1;
    put(
      card,
      kinds,
      h("img.qr", {
        class: of,
        src: `/api/${game.path}/qr?of=${of}&origin=${origin}&edition=${edition}`,
        alt: say("friends.link.qr"),
      }),
      h("p.how", advice(address)),
      h("a.link", { href: link, target: "_blank", rel: "noreferrer" }, link),
      actions(
        copyButton(link),
        links.origins.length > 1 && button("", another, say("friends.link.another")),
      ),
      h("small.quiet", say("friends.link.trust")),
    );
  };
  return card;
}

function copyButton(link) {
  const label = () => [icon("copy"), say("friends.link.copy")];
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      return toast(say("friends.link.select"));
    }
    put(control, icon("tick"), say("friends.link.copied"));
    setTimeout(() => put(control, label()), COPIED_MILLISECONDS);
  };
  const control = button("", copy, label());
  return control;
}
