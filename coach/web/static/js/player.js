// Everything that is played. One sound at a time: a new one stops the old.

import { get, request } from "./api.js";

const KEPT_CLIPS = 40;
const clips = new Map();
let context = null;
let playing = new AbortController();

export function audioContext() {
  context ??= new AudioContext();
  context.resume();
  return context;
}

// Safari starts a context only inside the click itself, before anything is awaited.
for (const name of ["click", "keydown"]) document.addEventListener(name, audioContext, { capture: true });

/** Set while the microphone is open, so that nothing that is played is ever recorded. */
export const openTake = { cancel: null };
export const stopSound = () => playing.abort();
export const forgetClips = () => clips.clear();
export const decode = async (blob) => audioContext().decodeAudioData(await blob.arrayBuffer());

function fetchClip(path, query) {
  const key = JSON.stringify([path, query]);
  if (!clips.has(key)) {
    const clip = request("GET", path, { query }).then(decode);
    clip.catch(() => clips.delete(key));
    clips.set(key, clip);
    if (clips.size > KEPT_CLIPS) clips.delete(clips.keys().next().value);
  }
  return clips.get(key);
}

function playBuffer(buffer, signal, onTime) {
  // A browser plays nothing before the first click on the page.
  if (signal.aborted || navigator.userActivation?.hasBeenActive === false) return undefined;
  const source = new AudioBufferSourceNode(audioContext(), { buffer });
  const began = context.currentTime;
  const timer = setInterval(() => onTime?.(context.currentTime - began), 30);
  source.connect(context.destination);
  source.start();
  return new Promise((resolve) => {
    const finish = () => resolve(clearInterval(timer));
    source.onended = finish;
    signal.addEventListener("abort", () => {
      source.stop();
      finish();
    });
    setTimeout(finish, (buffer.duration + 2) * 1000); // without a speaker, "ended" never comes
  });
}

/** Only a voice on this computer: the others would send the text away. */
function systemVoice(text, slow, signal) {
  const voice = speechSynthesis.getVoices().find((one) => one.localService && one.lang.startsWith("en"));
  if (!voice) return null;
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, rate: slow ? 0.7 : 1 });
  signal.addEventListener("abort", () => speechSynthesis.cancel());
  speechSynthesis.speak(utterance);
  return new Promise((resolve) => Object.assign(utterance, { onend: resolve, onerror: resolve }));
}

/** Plays sounds in order; each is a function of an abort signal. False if it was cut short. */
export async function play(...sounds) {
  openTake.cancel?.();
  stopSound();
  playing = new AbortController();
  const { signal } = playing;
  for (const sound of sounds) if (sound && !signal.aborted) await sound(signal);
  return !signal.aborted;
}

/** Sound that nobody asked for: if the voice fails, the lesson goes on in text. It yields to a take. */
export const autoplay = async (...sounds) => !openTake.cancel && play(...sounds).catch(() => true);

/** The model voice. `within` makes `text` a word cut from that sentence; `words` are lit in turn; a `model` is to be copied. */
export const voice = (text, { slow = false, within = undefined, words = [], model = undefined } = {}) => async (signal) => {
  let buffer;
  try {
    buffer = await fetchClip("speech", { text, slow, within, model });
  } catch (error) {
    const spoken = systemVoice(text, slow, signal);
    if (spoken) return spoken;
    throw error;
  }
  let times = [];
  if (words.length > 1) {
    const timed = get("speech/timings", { text, slow, model }).then((found) => (times = found), () => {});
    await Promise.race([timed, silence(0.5)()]); // late timings join in while it plays
  }
  const onTime = (time) => {
    const current = times.findLastIndex(([start]) => start <= time);
    words.forEach((word, index) => word.classList.toggle("speaking", index === current));
  };
  await playBuffer(buffer, signal, onTime);
  return onTime(-1);
};

export const prefetch = (text, slow) => fetchClip("speech", { text, slow }).catch(() => {});
export const silence = (seconds) => () => new Promise((done) => setTimeout(done, seconds * 1000));
export const ofStudent = (query) => async (signal) => playBuffer(await fetchClip("homework/sound", query), signal);
export const kept = (turn) => async (signal) => playBuffer(await fetchClip(`turns/${turn}/audio`), signal);

/** The learner's own take, or one word of it. */
export const mine = (take, word) => async (signal) => {
  const blob = await take();
  const cut = word && (await request("POST", "excerpt", { body: blob, query: { start: word.start, end: word.end } }));
  return playBuffer(await decode(cut ?? blob), signal);
};
