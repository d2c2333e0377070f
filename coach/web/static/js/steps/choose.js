import { button, fill, h, notice } from "../dom.js";
import { listenButtons } from "../parts/line.js";
import { autoplay, play, voice } from "../player.js";
import { actions, nextButton } from "./actions.js";

/** @param {Schema["Step"]} step @param {StepContext} context */
function question(step, context) {
  if (context.view.turn) return h("div.card.stack.centred", h("p", context.view.turn.text), h("div.row.centre", nextButton(context)));
  const pick = (text) => () => context.submit("answer", { text }).then(context.next);
  return h("div.card.stack", h("div.row.centre", step.options.map((text) => button(text, pick(text)))));
}

/** @param {Schema["Step"]} step @param {StepContext} context */
export function choose(step, context) {
  if (!step.target) return question(step, context);
  const place = h("div.stack");
  const hear = (word) => voice(word, { within: "" });
  const reveal = (/** @type {Schema["Turn"]} */ { notes: { outcome } }) =>
    fill(
      place,
      notice(`${outcome.message} “${outcome.answer}”`, outcome.right ? "good" : "warn"),
      h("div.row.centre", step.options.map((word) => button(`▶ ${word}`, () => play(hear(word)), "english")), nextButton(context)),
    );
  const pick = (text) => async () => reveal((await context.submit("answer", { text })).turn);
  if (context.view.turn) {
    reveal(context.view.turn);
  } else {
    fill(place, h("div.row.centre.options", step.options.map((word) => button(word, pick(word), "english"))), actions(step, context));
    autoplay(hear(step.target));
  }
  return h("div.card.stack", h("div.row.centre", listenButtons(step.target, { within: "" }, "the word")), place);
}
