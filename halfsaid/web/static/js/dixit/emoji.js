import { arrowKeys, button, h, put } from "../dom.js";

const GROUPS = {
  Faces: "😀 😂 🥰 😍 😎 🤔 🤫 😴 😢 😭 😱 😡 🤯 🥶 🥵 🤢 😇 😈 🤡 👻 💀 👽 🤖 🙈 🥳 😳 🙄 😬",
  People: "👋 👏 🙏 💪 👀 🧠 👣 👶 👵 👑 🧙 🧜 🧚 🦸 🕵️ 💃 🕺 🏃 🧗 🏊 🧘 🤹 🤝 🤷 🙇 💏 👪 🛌",
  Animals: "🐶 🐱 🐭 🐰 🦊 🐻 🦁 🐷 🐸 🐵 🐔 🐧 🦉 🦚 🐴 🦄 🐝 🦋 🐌 🕷️ 🐢 🐍 🐙 🐟 🐳 🦈 🐘 🐉",
  Nature: "☀️ 🌙 ⭐ ☁️ 🌧️ ⚡ ❄️ 🌈 🔥 💧 🌊 🌪️ 🌋 🏔️ 🏝️ 🌍 🪐 ☄️ 🌱 🌳 🌵 🍂 🌹 🌻 🍄 🍎 🥚 🍯",
  Things: "🏠 🏰 🚪 🗝️ 🔒 ⏰ ⏳ 🕯️ 💡 📚 ✉️ ✂️ 🪞 🪜 ⚔️ 🛡️ 💰 💍 🎁 🎈 🎂 ☕ ☂️ 🎩 ⛵ 🚂 🚀 ⚓",
  Signs: "❤️ 💔 ✨ 💥 💤 💨 💭 🎵 🎻 🎭 🎨 🎪 🎲 🧩 🏆 🎯 🔮 ⚖️ ❓ ❗ ⚠️ 🚫 ♾️ 🔄 ⬆️ ⬇️ ➡️ 🏁",
};

/** `onpick` gets an emoji, or null to take the last one back. */
export function emojiPicker(onpick) {
  const signs = arrowKeys(h("div.signs"), "button");
  const tabs = Object.keys(GROUPS).map((name) => button("", () => open(name), name));

  function open(name) {
    for (const tab of tabs) tab.ariaPressed = tab.textContent === name;
    const sign = (text, at) =>
      h(
        "span",
        h("button", { type: "button", tabindex: at ? -1 : 0, onclick: () => onpick(text) }, text),
      );
    put(signs, GROUPS[name].split(" ").map(sign));
  }

  const undo = button("", () => onpick(null), "⌫");
  undo.ariaLabel = undo.title = "Undo";
  open("Faces");
  return h(
    "div.emoji",
    { role: "group", "aria-label": "Emoji" },
    h("div.groups", tabs, undo),
    signs,
  );
}
