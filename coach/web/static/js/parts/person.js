// Pieces that the first run and the settings share.

import { button, capital, fill, h, notice } from "../dom.js";
import { record } from "../microphone.js";

/** Any language can be typed; those that Sayso knows something about are suggested. */
export function languageField(languages, chosen, onchange) {
  const input = h("input", { list: "languages", maxlength: 60, value: chosen && capital(chosen), onchange: () => onchange(input.value.trim() || null) });
  return [input, h("datalist", { id: "languages" }, languages.toSorted().map((name) => h("option", { value: capital(name) }, capital(name))))];
}

export function microphoneCheck(signal) {
  const meter = h("meter", { min: 0, max: 1, value: 0, "aria-label": "Microphone level" });
  const result = h("div.stack");
  const test = async () => {
    const status = h("p.soft", { role: "status" }, "One moment…");
    let hasBegun = false;
    const onLevel = ({ level }) => {
      meter.value = level;
      if (!hasBegun) fill(status, "Say: “Hello, I am ready.”");
      hasBegun = true;
    };
    fill(result, status);
    const { heardSpeech } = await record({ words: 4 }, signal, onLevel).finally(() => fill(result));
    meter.value = 0;
    if (!heardSpeech) throw new Error("I can't hear you well. Come closer to the microphone, and try again.");
    fill(result, notice("I can hear you well!", "good"));
  };
  return h("div.stack", meter, h("div.row", button("Test my microphone", test)), result);
}
