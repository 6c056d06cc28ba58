// How the bots' models are coming along, in a player's words, with what the host can do about it.

import { get, post } from "./api.js";
import { actions, button } from "./controls.js";
import { h, put } from "./dom.js";
import { attempt, cancelButton, loading } from "./overlays.js";
import { say } from "./words.js";

const BUSY_MILLISECONDS = 600;
const IDLE_MILLISECONDS = 4000;

const words = (key, values) => say(`page.models.${key}`, values);

function size(bytes) {
  return bytes >= 1e9
    ? say("size.gigabytes", { size: bytes / 1e9 })
    : say("size.megabytes", { size: Math.round(bytes / 1e6) });
}

/**
 * A panel that is kept up to date until the signal. `more(progress)` gives what to fold away under
 * it, and `isBeforeGame` has it speak for the one-click game too.
 */
export function modelsPanel(signal, { isBeforeGame = false, more = (_progress) => [] } = {}) {
  const [line, controls, folded] = [h("div", { role: "status" }), h("div"), h("div")];
  // Sizes change twice a second, which a screen reader should not read out.
  const meter = h("div");
  const shown = new Map();
  // A part that has not changed keeps its focus, and a button under the pointer stays there.
  const update = (part, ...content) => {
    const fresh = h("div", content);
    if (shown.get(part) === fresh.innerHTML) return;
    shown.set(part, fresh.innerHTML);
    put(part, [...fresh.childNodes]);
  };
  let timer;
  const refresh = async () => {
    const now = await get("progress").catch(() => null);
    clearTimeout(timer);
    if (signal.aborted) return;
    const isAsleep = now && isBeforeGame && (!now.sources.length || (now.is_loading && now.step));
    if (now) draw(now, isAsleep);
    const isIdle = !isAsleep && ["ready", "off", undefined].includes(now?.models.state);
    timer = setTimeout(refresh, isIdle ? IDLE_MILLISECONDS : BUSY_MILLISECONDS);
  };
  const order = (label, path, body) =>
    button(
      "small",
      attempt(() => post(path, body).then(refresh)),
      label,
    );
  const draw = (now, isAsleep) => {
    const { step, failure, models, downloads } = now;
    const hasFailed = isAsleep ? failure && !step : models.state === "failed";
    const isComing = !isAsleep && ["downloading", "installing", "failed"].includes(models.state);
    const turn = order(words(downloads ? "turn_off" : "turn_on"), "downloads", { on: !downloads });
    if (!isAsleep) update(line, state(models, isBeforeGame ? now.notice : null));
    else update(line, hasFailed && h("div.warning", h("b", words("asleep")), " ", failure));
    update(meter, isAsleep ? !hasFailed && loading(step, say("page.busy.waking")) : bar(models));
    const buttons = [
      hasFailed && order(say("page.button.again"), "progress/retry"),
      isAsleep && now.is_loading && step && cancelButton(),
      (isComing || !downloads) && turn,
    ].filter(Boolean);
    update(controls, buttons.length > 0 && actions(buttons));
    update(
      folded,
      more(now),
      models.cause && h("p", models.failure),
      h("p", words("metered")),
      !buttons.includes(turn) && actions(turn),
    );
  };
  refresh();
  return h(
    "div.models",
    line,
    meter,
    controls,
    h("details", h("summary", words("details")), folded),
  );
}

function state(models, notice) {
  if (models.state === "ready") return h("p", notice ?? words("ready"));
  if (models.state !== "failed") return h("p", words(models.state));
  return h("p.warning", words(models.cause ? "failed" : "stuck", models));
}

function bar({ state, fetched, size: whole, share_done }) {
  const label = words("label");
  if (fetched < whole && state !== "preparing") {
    return [
      h("progress", { "aria-label": label, max: whole, value: fetched }),
      h("small", words("fetched", { fetched: size(fetched), size: size(whole) })),
    ];
  }
  const isWorking = ["downloading", "installing", "preparing"].includes(state);
  return isWorking && h("progress", { "aria-label": label, value: share_done > 0 && share_done });
}
