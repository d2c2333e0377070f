// One take from the microphone, which ends by itself after a silence.

import { audioContext } from "./player.js";

const TICK = 0.05; // seconds
const PROBLEMS = {
  NotAllowedError:
    "Sayso may not use your microphone. Click the icon beside the address at the top, allow the microphone, and try again.",
  NotFoundError: "I can't find a microphone. Plug one in, and try again.",
  NotReadableError: "Another program is using the microphone. Close it, and try again.",
};
const ONLY_ZEROS = "Your microphone is silent. Unmute it, check that your browser may use it, and try again.";
const UNPLUGGED = "The microphone stopped. Plug it in again, and try again.";

export const chosenDevice = {
  get: () => localStorage.getItem("microphone") ?? "",
  set: (id) => localStorage.setItem("microphone", id),
};

async function open() {
  // The browser's own clean-up eats syllables.
  const audio = { autoGainControl: false, noiseSuppression: false, echoCancellation: false };
  if (chosenDevice.get()) audio.deviceId = chosenDevice.get();
  try {
    return await navigator.mediaDevices.getUserMedia({ audio });
  } catch (error) {
    throw new Error(PROBLEMS[error.name] ?? PROBLEMS.NotFoundError);
  }
}

/** Speech is what stands well above this take's own noise, so any microphone level works. */
function isOver(decibels, { silence, patience, longest }) {
  const levels = decibels.slice(4); // the click that began the take
  const sorted = levels.toSorted((a, b) => a - b);
  const threshold = Math.max(sorted[Math.floor(sorted.length / 10)] + 10, sorted.at(-1) - 30, -70);
  const spoken = levels.filter((level) => level > threshold).length * TICK;
  const quiet = (levels.length - 1 - levels.findLastIndex((level) => level > threshold)) * TICK;
  const elapsed = decibels.length * TICK;
  return elapsed >= longest || (spoken >= 0.2 ? quiet >= silence : elapsed >= patience);
}

/** Resolves to the recording when the speech ends or `stop` aborts. `onLevel` gets 0 to 1. */
export async function record(limits, stop, onLevel) {
  const stream = await open();
  const analyser = new AnalyserNode(audioContext(), { fftSize: 2048 });
  const source = audioContext().createMediaStreamSource(stream);
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 128_000 });
  const [chunks, decibels, samples] = [[], [], new Float32Array(analyser.fftSize)];
  source.connect(analyser);
  recorder.ondataavailable = (event) => chunks.push(event.data);
  const stopped = new Promise((resolve) => (recorder.onstop = resolve));
  recorder.start();
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
    decibels.push(10 * Math.log10(power + 1e-12));
    onLevel(Math.min(1, Math.max(0, 1 + decibels.at(-1) / 60)));
    if (recorder.state === "recording" && (stop.aborted || isOver(decibels, limits))) recorder.stop();
  }, TICK * 1000);
  await stopped;
  clearInterval(timer);
  onLevel(0);
  const unplugged = !stream.active;
  stream.getTracks().forEach((track) => track.stop());
  source.disconnect();
  if (unplugged) throw new Error(UNPLUGGED);
  if (decibels.length * TICK > 8 && Math.max(...decibels) <= -120) throw new Error(ONLY_ZEROS);
  return new Blob(chunks, { type: recorder.mimeType });
}
