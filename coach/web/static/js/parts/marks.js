// A scored take: the sentence itself is the feedback.

import { post } from "../api.js";
import { button, fill, h, notice } from "../dom.js";
import { autoplay, mine, play, silence, voice } from "../player.js";
import { figures, ring } from "./charts.js";
import { listenButtons, sizeOf } from "./line.js";
import { recorder } from "./recorder.js";

const PROBLEMS = { unclear: "not clear", substituted: "another word", missing: "not heard" };

/** @param {Schema["Score"]} score @param {number} [change] */
export function totals(score, change) {
  const gain = Math.round(change);
  const sign = gain < 0 ? "−" : "+";
  return h(
    "div.score",
    ring(score.combined),
    change != null &&
      h(`span.chip.change.${gain < 0 ? "warn" : "good"}`, `${sign}${Math.abs(gain)}`, h("span.hidden-text", " against try 1")),
    figures({
      Accuracy: score.accuracy,
      Clarity: score.clarity,
      Pronunciation: score.pronunciation,
      Fluency: score.fluency,
      "Words a minute": score.words_per_minute,
    }),
  );
}

/** @param {Schema["Tip"]} advice */
function syllables({ syllables: parts, stress }) {
  const shown = parts.map((part, index) => [index > 0 && " · ", index === stress ? h("b", `ˈ${part}`) : part]);
  return parts.length > 1 && h("span.syllables.soft", shown);
}

/** @param {Schema["Tip"]} advice */
export function tip(advice) {
  const { sound } = advice;
  const pair = sound?.pair?.map((word) => button(`▶ ${word}`, () => play(voice(word, { within: "" })), "small"));
  return h(
    "div.tip.stack.tight",
    h("div.line", h("p", h("strong", advice.lead), " ", sound?.note), listenButtons(`${advice.lead} ${advice.hint}`)),
    h("p", advice.hint),
    advice.source === "tutor" && sound && !advice.hint.includes(sound.mouth) && h("p.soft.small", sound.mouth),
    h("div.row", pair, syllables(advice)),
  );
}

export const remarks = (score) => [
  [score.advice, score.notice].map((text) => text && notice(text)),
  score.praise && notice(score.praise, "good"),
];

/** A take on the side, such as one word. It is scored, and not saved. */
export function sidePractice(text, label, { signal }) {
  const result = h("div.stack.tight", { "aria-live": "polite" });
  const onTake = async ({ blob }) => {
    const score = await post("score", blob, { text });
    fill(result);
    if (score.status === "no_speech") return score.message;
    // One word is right or not yet; a number would only be 100 or almost 0.
    const verdict = notice(score.praise ? "Yes! That was clear." : "Not yet. Listen, and try again.", score.praise ? "good" : "warn");
    fill(result, score.words.length > 1 ? totals(score) : verdict, score.tips.slice(0, 1).map(tip));
    return null;
  };
  return [recorder({ label, signal, compact: true, purpose: () => ({ words: text.split(" ").length }), onTake }), result];
}

/** @param {Schema["Turn"]} turn @param {number} index @param {Blob} take @param {StepContext} context */
function wordPanel(turn, index, take, context) {
  const word = turn.score.words[index];
  const text = word.word;
  const own = word.start != null && mine(take, word);
  const model = voice(text, { slow: true, within: context.within });
  const dispute = async (control) => {
    await post(`turns/${turn.id}/dispute`, { word: index });
    control.replaceWith(h("span.chip.good", { role: "status" }, "OK, it will not come back."));
  };
  autoplay(own, own && silence(0.3), model);
  return h(
    "div.word-panel.stack.tight",
    h(
      "div.row.centre",
      own && button("▶ Me", () => play(own)),
      button("▶ Sayso", () => play(model)),
      word.problem && button("I said it right", dispute, "quiet"),
    ),
    sidePractice(text, `Say “${text}”`, context),
  );
}

/** @param {Schema["Turn"]} turn @param {Blob} take @param {StepContext} context */
export function markedSentence(turn, take, context) {
  const { words } = turn.score;
  const panel = h("div.stack");
  const controls = words.map((word, index) => {
    const onclick = () => {
      controls.forEach((one, at) => (one.ariaExpanded = String(at === index)));
      fill(panel, wordPanel(turn, index, take, context));
    };
    const label = `${word.text} ${PROBLEMS[word.problem] ?? "good"}`;
    return h(`button.word.${word.problem ?? ""}`, { type: "button", "aria-label": label, "aria-expanded": "false", onclick }, word.text);
  });
  const used = Object.keys(PROBLEMS).filter((problem) => words.some((word) => word.problem === problem));
  return [
    h(`div.marked.${sizeOf(turn.text)}`, controls),
    h(
      "div.row.apart",
      h("div.row.legend", used.map((problem) => h(`span.word.${problem}`, PROBLEMS[problem])), h("span.soft.small", "Tap a word to hear it.")),
      listenButtons(turn.text, { words: controls }),
    ),
    panel,
  ];
}
