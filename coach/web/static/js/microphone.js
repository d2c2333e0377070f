// The microphone, streamed to the server's take, which decides when the speech has ended.

import { failure, serverIsBack } from "./api.js";
import { key, person } from "./identity.js";
import { audioContext } from "./player.js";

/** The reason to abort with, for a take that is not wanted. */
export const DROP = "drop";
const TRIES = 3;
const PROBLEMS = {
  NotAllowedError:
    "Sayso may not use your microphone. Click the icon beside the address at the top, allow the microphone, and try again.",
  NotFoundError: "I can't find a microphone. Plug one in, and try again.",
  OverconstrainedError: "I can't find the microphone that you chose. Plug it in, or choose another in Settings.",
  NotReadableError: "Another program is using the microphone. Close it, and try again.",
};
const UNPLUGGED = "The microphone stopped. Plug it in again, and try again.";

/** By its name, as a browser may give it another id on another day. */
export const chosenDevice = {
  get: () => localStorage.getItem("microphone") ?? "",
  set: (name) => localStorage.setItem("microphone", name),
};

async function findDevice(name) {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices.find((one) => one.kind === "audioinput" && [one.label, one.deviceId].includes(name))?.deviceId;
}

async function open() {
  // The browser's own clean-up eats syllables.
  const audio = { autoGainControl: false, noiseSuppression: false, echoCancellation: false };
  const [name, devices] = [chosenDevice.get(), navigator.mediaDevices];
  try {
    if (!name) return await devices.getUserMedia({ audio });
    // Some browsers name their devices only while one is open.
    const first = (await findDevice(name)) ? null : await devices.getUserMedia({ audio });
    const exact = await findDevice(name);
    for (const track of first?.getTracks() ?? []) track.stop();
    if (!exact) throw new DOMException("", "OverconstrainedError");
    return await devices.getUserMedia({ audio: { ...audio, deviceId: { exact } } });
  } catch (error) {
    throw new Error(PROBLEMS[error.name] ?? PROBLEMS.NotFoundError);
  }
}

/**
 * Sends the samples so far, then those that follow. Resolves to null if the connection is lost.
 * @param {Purpose} purpose
 * @param {(level: Schema["Level"]) => void} onLevel
 * @returns {Promise<{ blob?: Blob, heardSpeech?: boolean, saved?: Schema["Recorded"]["result"], heard?: Schema["Dictated"]["result"] } | null>}
 */
function stream(purpose, take, onLevel) {
  const query = new URLSearchParams(Object.entries({ rate: audioContext().sampleRate, person: person.get() ?? "", ...purpose }).map((pair) => pair.map(String)));
  const socket = new WebSocket(`ws://${location.host}/api/takes/${"words" in purpose ? "reading" : "speech"}?${query}`, ["sayso", key.get()]);
  let sent = 0;
  take.flush = () => {
    if (take.isDropped) socket.close();
    if (socket.readyState !== WebSocket.OPEN) return;
    while (sent < take.blocks.length) socket.send(take.blocks[sent++]);
    if (take.isOver) socket.send("end");
  };
  socket.onopen = take.flush;
  return new Promise((resolve, reject) => {
    let [heardSpeech, saved] = [false, null];
    socket.onclose = () => resolve(null);
    socket.onmessage = ({ data }) => {
      if (data instanceof Blob) return resolve({ blob: data, heardSpeech, saved });
      /** @type {TakeEvent} */
      const message = JSON.parse(data);
      if (message.event === "level") onLevel(message);
      else if (message.event === "recorded") [heardSpeech, saved] = [message.heard_speech, message.result];
      else if (message.event === "dictated") resolve({ heard: message.result });
      else reject(failure(message));
    };
  });
}

/**
 * One take, until the speech ends or `stop` aborts. The samples are kept, so none is lost with the connection.
 * @param {Purpose} purpose
 * @param {AbortSignal} stop
 * @param {(level: Schema["Level"]) => void} onLevel
 */
export async function record(purpose, stop, onLevel) {
  const context = audioContext();
  await context.audioWorklet.addModule("/js/capture.js");
  const media = await open();
  const source = context.createMediaStreamSource(media);
  const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" });
  const take = { blocks: [], isOver: false, isDropped: false, flush() {} };
  let unplugged = false;
  const end = () => {
    if (take.isOver) return;
    [take.isOver, capture.port.onmessage] = [true, null];
    for (const track of media.getTracks()) track.stop();
    source.disconnect();
    take.flush();
  };
  capture.port.onmessage = ({ data }) => {
    take.blocks.push(data);
    take.flush();
  };
  media.getTracks()[0].onended = () => {
    unplugged = take.isDropped = true;
    end();
  };
  const stopped = () => {
    take.isDropped = stop.reason === DROP;
    end();
  };
  stop.addEventListener("abort", stopped);
  source.connect(capture);
  if (stop.aborted) stopped();
  try {
    for (let tries = 1; tries <= TRIES; tries += 1) {
      const result = await stream(purpose, take, onLevel);
      if (unplugged) throw new Error(UNPLUGGED);
      if (result || take.isDropped) return result ?? {};
      await serverIsBack();
    }
    throw new Error("That did not reach Sayso. Please try again.");
  } finally {
    end();
  }
}
