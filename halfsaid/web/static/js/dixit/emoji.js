// The emoji, in groups, from which a storyteller puts a mimed clue together.

import { button } from "../controls.js";
import { arrowKeys, h, put } from "../dom.js";
import { entry } from "../words.js";

const GROUPS = {
  faces: "😀 😂 🥰 😍 😎 🤔 🤫 😴 😢 😭 😱 😡 🤯 🥶 🥵 🤢 😇 😈 🤡 👻 💀 👽 🤖 🙈 🥳 😳 🙄 😬",
  people: "👋 👏 🙏 💪 👀 🧠 👣 👶 👵 👑 🧙 🧜 🧚 🦸 🕵️ 💃 🕺 🏃 🧗 🏊 🧘 🤹 🤝 🤷 🙇 💏 👪 🛌",
  animals: "🐶 🐱 🐭 🐰 🦊 🐻 🦁 🐷 🐸 🐵 🐔 🐧 🦉 🦚 🐴 🦄 🐝 🦋 🐌 🕷️ 🐢 🐍 🐙 🐟 🐳 🦈 🐘 🐉",
  nature: "☀️ 🌙 ⭐ ☁️ 🌧️ ⚡ ❄️ 🌈 🔥 💧 🌊 🌪️ 🌋 🏔️ 🏝️ 🌍 🪐 ☄️ 🌱 🌳 🌵 🍂 🌹 🌻 🍄 🍎 🥚 🍯",
  things: "🏠 🏰 🚪 🗝️ 🔒 ⏰ ⏳ 🕯️ 💡 📚 ✉️ ✂️ 🪞 🪜 ⚔️ 🛡️ 💰 💍 🎁 🎈 🎂 ☕ ☂️ 🎩 ⛵ 🚂 🚀 ⚓",
  signs: "❤️ 💔 ✨ 💥 💤 💨 💭 🎵 🎻 🎭 🎨 🎪 🎲 🧩 🏆 🎯 🔮 ⚖️ ❓ ❗ ⚠️ 🚫 ♾️ 🔄 ⬆️ ⬇️ ➡️ 🏁",
};

/** `onpick` gets an emoji, or null to take the last one back. */
export function emojiPicker(onpick) {
  const signs = arrowKeys(h("div.signs.wrapping"), "button");
  const words = entry("tell.emoji");
  const names = Object.keys(GROUPS);
  const tabs = names.map((name) => button("", () => open(name), words[name]));
  const sign = (text, at) =>
    h("button", { type: "button", tabindex: at ? -1 : 0, onclick: () => onpick(text) }, text);

  function open(name) {
    for (const [at, tab] of tabs.entries()) tab.ariaPressed = names[at] === name;
    put(
      signs,
      GROUPS[name].split(" ").map((text, at) => h("span", sign(text, at))),
    );
  }

  const undo = button("", () => onpick(null), "⌫");
  undo.ariaLabel = undo.title = words.undo;
  open(names[0]);
  const groups = h("div.groups.wrapping", tabs, undo);
  return h("div.emoji", { role: "group", "aria-label": words.label }, groups, signs);
}
