// A scored take: the sentence itself is the feedback.

import { post, request } from "../api.js";
import { button, fill, h, notice } from "../dom.js";
import { ownLanguage, say } from "../language.js";
import { mine, play, silence, voice } from "../player.js";
import { figures, ring } from "./charts.js";
import { line, listenButtons, sizeOf } from "./line.js";
import { recorder } from "./recorder.js";

let latestTake = { turn: 0, blob: null };

export const rememberTake = (turn, blob) => (latestTake = { turn, blob });

/** A function that gives the turn's sound, if it is the one just made or it was kept. @param {Schema["Turn"]} turn */
export function takeOf({ id, recording }) {
  const { turn, blob } = latestTake;
  if (turn === id) return async () => blob;
  return recording && (async () => (await request("GET", `turns/${id}/audio`)).blob());
}

const PROBLEMS = { unclear: "not clear", substituted: "another word", missing: "not heard" };

/** @param {Schema["Score"]} score @param {Schema["Comparison"]} [comparison] */
export function totals(score, comparison) {
  if (score.other_text) return null;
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
  return parts.length > 0 && h("span.soft.english", `/${parts.join(".")}/`);
}

/** @param {Schema["SoundTip"]} sound */
function mouths({ phone, as_in: asIn, said, said_as_in: saidAsIn, mouth }) {
  const view = (/** @type {string} */ symbol, caption, alt) => {
    const picture = h("img", { alt, width: 140, height: 137, onload: () => URL.revokeObjectURL(picture.src) });
    const draw = async () => (picture.src = URL.createObjectURL(await (await request("GET", `sounds/${symbol}/mouth`)).blob()));
    draw().catch(() => {}); // its words stand in for it
    return h("figure", picture, h("figcaption.small", caption));
  };
  return h(
    "div.mouths",
    view(phone, `Do this, as in “${asIn}”`, mouth),
    said && view(said, `I heard this, as in “${saidAsIn}”`, `The mouth for the sound in “${saidAsIn}”.`),
    h("p.soft.small", "Red: your tongue and lips. White: your teeth. Blue: the air. Orange: your voice is on."),
  );
}

/** @param {Schema["SoundTip"]} sound */
function ownSounds({ phone, said }) {
  const [wanted, heard] = [ownLanguage.sounds[phone], ownLanguage.sounds[said]];
  return [wanted && h("p", `You have this sound in your language, in “${wanted}”.`), heard && h("p", `What I heard is like the sound in “${heard}”.`)];
}

/** @param {Schema["Tip"]} advice @param {Schema["Preferences"]} settings */
export function tip(advice, settings, withPictures = true) {
  const { sound } = advice;
  const pair = sound?.pair?.map((word) => button(`▶ ${word}`, () => play(voice(word, { within: "" })), "small.english"));
  const pictures = sound && advice.kind !== "ending" && mouths(sound);
  return h(
    "div.tip.stack.tight",
    h("div.line", h("p", h("strong", advice.lead), " ", sound?.note), listenButtons(`${advice.lead} ${advice.hint}`)),
    h("p", advice.hint),
    pictures && ownSounds(sound),
    advice.source === "tutor" && sound && !advice.hint.includes(sound.mouth) && h("p.soft.small", sound.mouth),
    pictures && h("details", { open: withPictures }, h("summary.soft.small", "See the mouth"), pictures),
    h("div.row", pair, advice.stressed && h("span.chip.plain.english", advice.stressed), settings.show_ipa && ipa(advice)),
  );
}

/** @param {Schema["Score"]} score @param {Schema["Comparison"]} [comparison] */
export const remarks = (score, comparison) => [
  [score.advice, score.notice].map((text) => text && notice(text)),
  comparison?.message && notice(comparison.message, comparison.improved ? "good" : "warn"),
  score.praise && notice(score.praise, "good"),
  [score.went_well, score.remark].map((text) => text && h("p.soft", text)),
];

/** A spoken answer's one tip. @param {Schema["Turn"]} turn @param {Schema["Preferences"]} settings */
export const spokenTip = ({ notes }, settings) => notes.pronunciation?.tips.map((one) => tip(one, settings, false));

/** A take on the side, such as one word. It is scored, and not saved. */
export function sidePractice(text, label, { signal, settings }, send = (blob) => post("score", blob, { text }), onRight = () => {}) {
  const result = h("div.stack.tight", { "aria-live": "polite" });
  const onTake = async ({ blob }) => {
    const score = await send(blob);
    fill(result);
    if (score.status === "no_speech") return score.message;
    // One word is right or not yet; a number would only be 100 or almost 0.
    const isRight = !score.words.some((word) => word.problem);
    const verdict = notice(isRight ? "Yes! That was clear." : "Not yet. Listen, and try again.", isRight ? "good" : "warn");
    const tips = score.words.length > 1 || !isRight ? score.tips.slice(0, 1) : [];
    fill(result, score.words.length > 1 ? totals(score) : verdict, tips.map((one) => tip(one, settings, false)));
    if (isRight) onRight();
    return null;
  };
  return [recorder({ label, signal, compact: true, purpose: () => ({ words: text.split(" ").length }), onTake }), result];
}

/** @param {Schema["Turn"]} turn @param {number} index @param {MarksContext} context */
function wordPanel(turn, index, context, isMarked, settle) {
  const word = turn.score.words[index];
  const take = takeOf(turn);
  const own = take && word.start != null && mine(take, word);
  const model = voice(word.word, { slow: true, within: context.within });
  const dispute = async (control) => {
    await post(`turns/${turn.id}/dispute`, { word: index });
    control.replaceWith(h("span.chip.good", { role: "status" }, "OK. I took this mark away."));
    settle();
  };
  play(own, own && silence(0.3), model).catch(() => {});
  return h(
    "div.word-panel.stack.tight",
    word.stress && h("p.centred.stress.english", word.stress),
    h("div.row.centre", own && button("▶ Me", () => play(own)), button("▶ Sayso", () => play(model)), isMarked && button("I said it right", dispute, "quiet")),
    sidePractice(word.word, `Say “${word.word}”`, context, (blob) => post(`turns/${turn.id}/word/recording`, blob, { index }), settle),
  );
}

/** @param {Schema["Turn"]} turn @param {MarksContext} context */
export function markedSentence(turn, context) {
  const { words, tips, other_text: isOtherText } = turn.score;
  if (isOtherText) return line(turn.text, { big: true });
  const settled = new Set([...(turn.notes.disputed ?? []), ...(turn.notes.fixed ?? [])]);
  const [panel, legend] = [h("div.stack"), h("div.row.legend")];
  const controls = words.map((word, index) => {
    const onclick = () => {
      controls.forEach((one, at) => (one.ariaExpanded = String(at === index)));
      fill(panel, wordPanel(turn, index, context, !settled.has(index) && (word.problem || word.fault), () => draw(settled.add(index))));
    };
    return h("button", { type: "button", "aria-expanded": "false", onclick });
  });
  function draw(without) {
    const problems = words.map((word, index) => (without.has(index) ? null : word.problem));
    words.forEach((word, index) => {
      const span = !without.has(index) && (tips.find((one) => one.index === index)?.letters ?? (word.slip && word.sounds[word.fault?.at]?.letters));
      const verdict = PROBLEMS[problems[index]] ?? (span ? "almost" : word.confidence == null ? "not checked" : "good");
      Object.assign(fill(controls[index], h("span", withLetters(word.text, span))), { className: `word ${problems[index] ?? ""}`, ariaLabel: `${word.text} ${say(verdict)}` });
    });
    const used = Object.keys(PROBLEMS).filter((problem) => problems.some((one) => one === problem));
    fill(legend, used.map((problem) => h(`span.word.${problem}`, PROBLEMS[problem])), h("span.soft.small", "Tap a word to hear it."));
  }
  draw(settled);
  return [h(`div.marked.english.${sizeOf(turn.text)}`, controls), h("div.row.apart", legend, !turn.notes.rehearsal && listenButtons(turn.text, { model: true, words: controls })), panel];
}
