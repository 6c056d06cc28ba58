// The button with which a person chooses the language that they read.

import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { dialog } from "./overlays.js";
import { LANGUAGE, LANGUAGES, ownName, say } from "./words.js";

const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** The server words every reply by this cookie, the page's own messages among them. */
function switchTo(code) {
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs https, which guests lack.
  document.cookie = `halfsaid-language=${code}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  location.reload();
}

function offerLanguages() {
  const choice = (code) => {
    const isRead = code === LANGUAGE;
    const choose = () => (isRead ? box.close() : switchTo(code));
    const option = button(isRead ? "primary" : "", choose, ownName(code));
    return Object.assign(option, { lang: code, ariaPressed: isRead });
  };
  const box = dialog(
    say("language.switch"),
    "narrow",
    h("div.languages", LANGUAGES.map(choice)),
    h("p.quiet", say("language.only_yours")),
  );
}

export const languageSwitch = () =>
  LANGUAGES.length > 1 && iconButton("globe", say("language.switch"), offerLanguages);
