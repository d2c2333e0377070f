// Runs on the audio thread, and passes the microphone's samples on, about ten times a second.

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    samples = [];

    process([[channel]]) {
      this.samples.push(...(channel ?? []));
      if (this.samples.length >= sampleRate / 10) this.port.postMessage(Float32Array.from(this.samples.splice(0)));
      return true;
    }
  },
);
