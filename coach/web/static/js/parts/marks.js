// A scored take: the sentence itself is the feedback.

import { post } from "../api.js";
import { button, fill, h, notice } from "../dom.js";
import { autoplay, mine, play, silence, voice } from "../player.js";
import { figures, ring } from "./charts.js";
import { listenButtons, sizeOf } from "./line.js";
import { recorder } from "./recorder.js";

const PROBLEMS = { unclear: "not clear", substituted: "another word", missing: "not heard" };

/** @param {Schema["Score"]} score @param {Schema["Comparison"]} [comparison] */
export function totals(score, comparison) {
  const gain = Math.round(comparison?.points ?? 0);
  const more = figures({
    Accuracy: score.accuracy,
    Clarity: score.clarity,
    Combined: score.pronunciation == null ? null : score.combined,
    Fluency: score.fluency,
    "Words a minute": score.words_per_minute,
  });
  return h(
    "div.score",
    ring(score.headline),
    gain !== 0 &&
      h(`span.chip.change.${gain < 0 ? "warn" : "good"}`, `${gain < 0 ? "−" : "+"}${Math.abs(gain)}`, h("span.hidden-text", " against your last try")),
    h("details.numbers", h("summary.soft.small", "More numbers"), more),
  );
}

/** The text with the letters of one sound picked out. */
const withLetters = (text, span) => (span ? [text.slice(0, span[0]), h("mark", text.slice(...span)), text.slice(span[1])] : text);

/** @param {Schema["Tip"]} advice */
function ipa({ syllables, stress }) {
  const parts = syllables.map((part, index) => (index === stress && syllables.length > 1 ? `ˈ${part}` : part));
  return parts.length > 0 && h("span.soft", `/${parts.join(".")}/`);
}

/** @param {Schema["SoundTip"]} sound */
function mouths({ phone, as_in: asIn, said, said_as_in: saidAsIn, mouth }) {
  const view = (symbol, caption, alt) =>
    h("figure", h("img", { src: `/api/sounds/${symbol}/mouth`, alt, width: 140, height: 137 }), h("figcaption.small", caption));
  return h(
    "div.mouths",
    view(phone, [h("strong", "Do this"), `, as in “${asIn}”`], mouth),
    said && view(said, [h("strong", "I heard this"), `, as in “${saidAsIn}”`], `The mouth for the sound in “${saidAsIn}”.`),
    h("p.soft.small", "Red: your tongue and lips. White: your teeth. Blue: the air. Orange: your voice is on."),
  );
}

/** @param {Schema["Tip"]} advice @param {Schema["Preferences"]} settings */
export function tip(advice, settings, withPictures = true) {
  const { sound } = advice;
  const pair = sound?.pair?.map((word) => button(`▶ ${word}`, () => play(voice(word, { within: "" })), "small"));
  const pictures = sound && advice.kind !== "ending" && mouths(sound);
  return h(
    "div.tip.stack.tight",
    h("div.line", h("p", h("strong", advice.lead), " ", sound?.note), listenButtons(`${advice.lead} ${advice.hint}`)),
    h("p", advice.hint),
    advice.source === "tutor" && sound && !advice.hint.includes(sound.mouth) && h("p.soft.small", sound.mouth),
    pictures && h("details", { open: withPictures }, h("summary.soft.small", "See the mouth"), pictures),
    h("div.row", pair, advice.stressed && h("span.chip.plain", advice.stressed), settings.show_ipa && ipa(advice)),
  );
}

/** @param {Schema["Score"]} score @param {Schema["Comparison"]} [comparison] */
export const remarks = (score, comparison) => [
  [score.advice, score.notice].map((text) => text && notice(text)),
  comparison?.message && notice(comparison.message, comparison.improved ? "good" : "warn"),
  score.praise && notice(score.praise, "good"),
  score.went_well && h("p.soft", score.went_well),
];

/** A take on the side, such as one word. It is scored, and not saved. */
export function sidePractice(text, label, { signal, settings }) {
  const result = h("div.stack.tight", { "aria-live": "polite" });
  const onTake = async ({ blob }) => {
    const score = await post("score", blob, { text });
    fill(result);
    if (score.status === "no_speech") return score.message;
    // One word is right or not yet; a number would only be 100 or almost 0.
    const isRight = !score.words.some((word) => word.problem);
    const verdict = notice(isRight ? "Yes! That was clear." : "Not yet. Listen, and try again.", isRight ? "good" : "warn");
    const tips = score.words.length > 1 || !isRight ? score.tips.slice(0, 1) : [];
    fill(result, score.words.length > 1 ? totals(score) : verdict, tips.map((one) => tip(one, settings, false)));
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
    word.stress && h("p.centred.stress", word.stress),
    h(
      "div.row.centre",
      own && button("▶ Me", () => play(own)),
      button("▶ Sayso", () => play(model)),
      (word.problem || word.fault) && button("I said it right", dispute, "quiet"),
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
    const span = turn.score.tips.find((one) => one.index === index)?.letters ?? (word.slip && word.sounds[word.fault?.at]?.letters);
    const label = `${word.text} ${PROBLEMS[word.problem] ?? (span ? "almost" : word.score == null && word.confidence == null ? "not checked" : "good")}`;
    return h(`button.word.${word.problem ?? ""}`, { type: "button", "aria-label": label, "aria-expanded": "false", onclick }, h("span", withLetters(word.text, span)));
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
