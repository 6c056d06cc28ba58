// How a phone on the sofa gets its owner's attention: a chime that can be muted, and a vibration.

import { iconButton } from "../controls.js";
import { icon, put } from "../dom.js";
import { draft } from "../drafts.js";
import { say } from "../words.js";

// Notes are in hertz, and a vibration is milliseconds on and off.
const SIGNALS = {
  turn: { notes: [659, 988], vibration: [120, 80, 120] },
  hurry: { notes: [523, 523, 523], vibration: [400] },
};
const NOTE_GAP_SECONDS = 0.16;
const NOTE_SECONDS = 0.5;
const LOUDNESS = 0.25;

const isMuted = () => draft("signals").get("muted", false);
let audio = null;

/** A browser lets a page make sounds only once it has been touched. Safari must be told then. */
export function prepareSound(signal) {
  const wake = () => {
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  };
  if (navigator.userActivation?.hasBeenActive) wake();
  for (const type of ["click", "keydown"]) addEventListener(type, wake, { signal, capture: true });
}

/** @param {keyof typeof SIGNALS} name */
export function alertOwner(name) {
  const { notes, vibration } = SIGNALS[name];
  if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(vibration);
  if (audio?.state === "running" && !isMuted()) notes.forEach(ring);
}

function ring(frequency, nth) {
  const start = audio.currentTime + nth * NOTE_GAP_SECONDS;
  const tone = new OscillatorNode(audio, { frequency });
  const volume = new GainNode(audio);
  volume.gain.setValueAtTime(LOUDNESS, start);
  volume.gain.exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
  tone.connect(volume).connect(audio.destination);
  tone.start(start);
  tone.stop(start + NOTE_SECONDS);
}

export function muteButton() {
  const showState = () => {
    control.ariaPressed = String(isMuted());
    return put(control, icon(isMuted() ? "muted" : "sound"));
  };
  const control = iconButton("sound", say("friends.mute"), () => {
    draft("signals").set("muted", !isMuted());
    showState();
    if (!isMuted()) alertOwner("turn");
  });
  return showState();
}
