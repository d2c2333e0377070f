// A line of text that can be heard, also slowly, with the spoken word lit.

import { h, helpFor, icon, reporting } from "../dom.js";
import { play, voice } from "../player.js";

export function listenButtons(text, options = {}, name = text) {
  const make = (slow) => {
    const onclick = () => reporting(control, () => play(voice(text, { ...options, slow })));
    const label = slow ? `Slow: ${name.slice(0, 80)}` : `Play: ${name.slice(0, 80)}`;
    const control = h("button", { type: "button", "aria-label": label, onclick }, icon("play"), slow && "Slow");
    return control;
  };
  return h("div.listen", make(false), make(true));
}

export const sizeOf = (text) => (text.length > 200 ? "long" : "");

export function line(text, { label = "", big = false, within = "", slow = false, model = undefined } = {}) {
  const words = text.split(/\s+/).map((word) => h("span", word));
  const options = { words, within: within || undefined, model };
  const element = h(
    `div.line.${big ? "big" : ""}.${sizeOf(text)}`,
    label && h("p.label", label),
    h("p.words.english", words.map((word, index) => [index > 0 && " ", word])),
    listenButtons(text, options),
    helpFor(text),
  );
  return Object.assign(element, { sound: voice(text, { ...options, slow }) });
}
