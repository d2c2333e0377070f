// Pieces that the first run and the settings share.

import { button, capital, fill, h, notice, select } from "../dom.js";
import { record } from "../microphone.js";

export function languageSelect(languages, chosen, onchange) {
  const options = [["", "Another language"], ...languages.toSorted().map((name) => [name, capital(name)])];
  return select(options, chosen ?? "", (value) => onchange(value || null));
}

export function microphoneCheck(signal, onHeard = () => {}) {
  const meter = h("meter", { min: 0, max: 1, value: 0, "aria-label": "Microphone level" });
  const result = h("div.stack");
  const test = async () => {
    let loudest = 0;
    fill(result, h("p.soft", { role: "status" }, "Say: “Hello, I am ready.”"));
    await record({ silence: 0.8, patience: 9, longest: 10 }, signal, (level) => {
      meter.value = level;
      loudest = Math.max(loudest, level);
    }).finally(() => fill(result));
    if (loudest < 0.25) throw new Error("I can't hear you well. Come closer to the microphone, and try again.");
    fill(result, notice("I can hear you well!", "good"));
    onHeard();
  };
  return h("div.stack", meter, h("div.row", button("Test my microphone", test)), result);
}
