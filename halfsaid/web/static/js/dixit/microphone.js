// Records a clue, and has the server put it into words.

import { isGuest, send } from "../api.js";
import { iconButton } from "../controls.js";
import { h, put } from "../dom.js";
import { patiently } from "../overlays.js";
import { say } from "../words.js";

const RATE = 16000;
const MOST_SECONDS = 25;
const START = say("microphone.label.start");

/** Browsers lend the microphone only to a secure page, which one on a home network is not. */
export const mayListen = () => isSecureContext && Boolean(navigator.mediaDevices) && !isGuest();

export function microphone(signal, language, feedback, onwords) {
  let recorder = null;
  const control = iconButton("mic", START, () => (recorder ? recorder.stop() : listen()));

  async function listen() {
    control.disabled = true;
    try {
      const sound = await record();
      const working = say("microphone.working");
      put(feedback, `${working}…`);
      const heard = send(`speech?language=${language}`, await toPcm(sound));
      onwords((await patiently(working, heard)).words);
    } catch ({ status, message }) {
      const words = status === undefined ? say("microphone.failed", { cause: message }) : message;
      put(feedback, h("span.warning", words));
    } finally {
      control.disabled = false;
    }
  }

  async function record() {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    recorder = new MediaRecorder(stream);
    const recorded = new Promise(
      (resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)),
    );
    recorder.start();
    setRecording(true);
    put(feedback, say("microphone.listening"));
    const deadline = Date.now() + 1000 * MOST_SECONDS;
    // It must not stay on once its button has gone.
    const watch = setInterval(
      () => (Date.now() > deadline || signal.aborted || !control.isConnected) && recorder.stop(),
      250,
    );
    const sound = await recorded;
    clearInterval(watch);
    for (const track of stream.getTracks()) track.stop();
    recorder = null;
    setRecording(false);
    if (!control.isConnected) throw new Error("the turn is over");
    return sound;
  }

  function setRecording(on) {
    control.disabled = !on;
    control.classList.toggle("recording", on);
    control.ariaLabel = control.title = on ? say("microphone.label.stop") : START;
    if (on) control.focus();
  }

  return control;
}

/** The browser decodes and resamples, so that the server needs no codec. */
async function toPcm(sound) {
  const audio = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(
    await sound.arrayBuffer(),
  );
  return Int16Array.from(
    audio.getChannelData(0),
    (sample) => 32767 * Math.max(-1, Math.min(1, sample)),
  );
}
