// The learner's pitch over the model's, word by word.

import { get } from "../api.js";
import { fill, h, notice, reporting } from "../dom.js";

const SPAN = 8; // semitones above and below each voice's own middle

/** @param {Schema["WordTune"]} tune */
function curve({ pitch }, whose) {
  const place = (point, at) => `${at + 0.5},${SPAN - Math.max(-SPAN, Math.min(SPAN, point))}`;
  const steps = pitch.map((point, at) => (point == null ? "" : `${pitch[at - 1] == null ? "M" : "L"}${place(point, at)}h0`));
  return h(`path.${whose}`, { d: steps.join("") });
}

/** @param {Schema["Melody"]} melody */
function drawing({ learner, model, remarks }) {
  const strong = (tunes) => tunes.filter((one) => one.stressed).map((one) => one.text).join(", ") || "none";
  const dot = (tune, whose) => h(`i.${whose}.${tune.stressed ? "strong" : ""}`);
  const word = (own, at) =>
    h(
      "div",
      h("svg", { viewBox: `0 0 6 ${2 * SPAN}`, preserveAspectRatio: "none" }, curve(model[at], "model"), curve(own, "mine")),
      h("span", own.text),
      h("span", dot(own, "mine"), dot(model[at], "model")),
    );
  return [
    h("div.melody.english", { role: "img", "aria-label": `Your strong words: ${strong(learner)}. Sayso's: ${strong(model)}.` }, learner.map(word)),
    h("p.soft.small", "Orange line: you. Green, dotted: Sayso. Higher is a higher voice. A big dot is a strong word."),
    remarks.map((text) => notice(text)),
  ];
}

/** @param {Schema["Turn"]} turn */
export function melody(turn) {
  const place = h("div.stack.tight");
  const ontoggle = () => place.hasChildNodes() || reporting(place, async () => fill(place, drawing(await get(`turns/${turn.id}/melody`))));
  return turn.notes.tunes && h("details", { ontoggle }, h("summary.soft.small", "Melody and rhythm"), place);
}
