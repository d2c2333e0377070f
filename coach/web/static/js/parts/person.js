// Pieces that the first run and the settings share.

import { button, capital, fill, h, notice, select } from "../dom.js";
import { record } from "../microphone.js";

export function languageSelect(languages, chosen, onchange) {
  const options = [["", "Another language"], ...languages.toSorted().map((name) => [name, capital(name)])];
  return select(options, chosen ?? "", (value) => onchange(value || null));
}

export function microphoneCheck(signal) {
  const meter = h("meter", { min: 0, max: 1, value: 0, "aria-label": "Microphone level" });
  const result = h("div.stack");
  const test = async () => {
    fill(result, h("p.soft", { role: "status" }, "Say: “Hello, I am ready.”"));
    const { heardSpeech } = await record({ words: 4 }, signal, ({ level }) => (meter.value = level)).finally(() => fill(result));
    meter.value = 0;
    if (!heardSpeech) throw new Error("I can't hear you well. Come closer to the microphone, and try again.");
    fill(result, notice("I can hear you well!", "good"));
  };
  return h("div.stack", meter, h("div.row", button("Test my microphone", test)), result);
}
