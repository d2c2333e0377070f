// Corrections and grades, and the stream that brings them.

import { events, post } from "../api.js";
import { button, fill, h, notice, waiting } from "../dom.js";
import { ring } from "./charts.js";
import { line } from "./line.js";

const TONES = { good: "good", almost: "warn", "not yet": "bad" };
const POINTS = {
  covered: ["good", "✓ You said this"],
  partly: ["warn", "~ Partly"],
  missed: ["bad", "+ Add this"],
  wrong: ["bad", "✗ You said something else"],
  unsure: ["plain", "? I am not sure that you said this"],
};

const mark = (name, value) => h(`span.chip.${TONES[value] ?? "plain"}`, `${name}: ${value === "unsure" ? "not sure" : (value ?? "not graded")}`);

function segment({ kind, text }) {
  if (kind === "same") return text;
  return h(kind === "added" ? "ins" : "del", h("span.hidden-text", `${kind} `), text);
}

/** @param {Schema["Fix"]} fix */
const reason = ({ original, corrected, why }) =>
  h("li", original && h("del.english", original), original && corrected && " → ", corrected && h("ins.english", corrected), ` ${why}`);

/** @param {Schema["Turn"]} turn */
export const stands = (turn, index = 0) => !turn.notes.objected?.includes(index);

/**
 * A check that is done leaves out a mark that it could not give; its words say why.
 * @param {Schema["Turn"]} turn
 * @param {{ index?: number, withMarks?: boolean, taught?: unknown }} options `taught` stands and falls with the correction.
 */
export function correction(turn, { index = 0, withMarks = true, taught } = {}) {
  const check = turn.notes.checks?.[index] ?? turn.notes.check;
  const takenBack = () => h("p.soft", { role: "status" }, "You said that yours was right, so I took my correction back.");
  if (!stands(turn, index)) return takenBack();
  const object = async () => {
    turn.notes.objected = (await post(`turns/${turn.id}/objection`, undefined, { index })).turn.notes.objected;
    fill(whole, takenBack());
  };
  const marks = [check.idiom_found != null && (check.idiom_use || check.message) && mark("Use", check.idiom_use), !check.is_refused && mark("Grammar", check.grammar)];
  const whole = h(
    "div.stack.tight",
    withMarks && h("div.row", marks),
    check.diff.length > 0 && h("p.diff.english", check.diff.map(segment)),
    check.edits.length > 1 ? h("ul.diff.small", check.edits.map(reason)) : h("p", check.why),
    check.caution && h("p.soft", check.caution),
    withMarks && check.idiom_note && h("p", check.idiom_note),
    taught,
    check.rules.length > 0 && h("div.row", button("Mine was right", object, "quiet.small")),
  );
  return whole;
}

/** @param {Schema["Turn"]} turn @param {number} index */
function point(turn, index) {
  const { point: text, verdict, evidence } = turn.notes.grade.points[index];
  const claimed = () => [h("span.chip.plain", "You say that you said this"), h("p.english", text)];
  const claim = async () => {
    turn.notes.claimed = (await post(`turns/${turn.id}/claim`, undefined, { point: index })).turn.notes.claimed;
    fill(item, claimed());
  };
  const [tone, label] = POINTS[verdict];
  const canClaim = turn.notes.asked && !["covered", "unsure"].includes(verdict);
  const judged = () => [
    h(`span.chip.${tone}`, label),
    h("p.english", text),
    evidence && h("p.soft.small", `Your words: “${evidence}”`),
    canClaim && h("div.row", button("I did say that", claim, "quiet.small")),
  ];
  const item = h("li", turn.notes.claimed?.includes(index) ? claimed() : judged());
  return item;
}

/** @param {Schema["Turn"]} turn @param {Schema["Grade"]} grade */
const gradeCard = (turn, grade) => [
  h(
    "div.score",
    ring(grade.score, { outOf: 10 }),
    h("div", h("h2", grade.verdict), h("p.soft.small", grade.status === "estimated" ? "An estimate, out of 10" : grade.awaits_tutor ? "Out of 10. The tutor is reading it too, and may change this." : "Out of 10")),
  ),
  grade.worry && notice(grade.worry.why),
  h("p.label", "A strong answer makes these points"),
  h("ul.points.stack", grade.points.map((_, index) => point(turn, index))),
  grade.model_answer && line(grade.model_answer, { label: "You could say" }),
];

/** @param {Schema["Delivery"]} delivery */
export const deliveryLine = (delivery) =>
  delivery &&
  h("p.soft.small", `${delivery.words_per_minute} words a minute · pauses: ${delivery.pauses} · fillers: ${delivery.fillers}`);

/** @param {Schema["Turn"]} turn */
export function answerNotes(turn) {
  const { notes, delivery } = turn;
  return [
    notes.outcome && [notice(notes.outcome.message, notes.outcome.right ? "good" : "warn"), line(notes.outcome.answer, { big: true })],
    notes.grade && gradeCard(turn, notes.grade),
    notes.grade && (notes.check || delivery) && h("p.label", "Your English (it does not change the score)"),
    notes.check && correction(turn),
    !notes.outcome && deliveryLine(delivery),
  ];
}

/** @param {Schema["Turn"]} turn @param {FeedbackHandlers} handlers */
function showRetry(message, turn, status, handlers) {
  fill(status, notice(message), h("div.row", button("Ask the tutor again", () => follow(turn, status, handlers, true))));
}

/** Whether the tutor still owes a grade, which can then be asked for. @param {Schema["Turn"]} turn @param {FeedbackHandlers} handlers */
export function offerRetry(turn, status, handlers) {
  const message = turn.notes.grade?.message ?? turn.notes.check?.message;
  if (message) showRetry(message, turn, status, handlers);
  return Boolean(message);
}

/**
 * Brings the tutor's notes on a turn. `status` shows the wait, or the fault with a way to retry.
 * @param {Schema["Turn"]} turn
 * @param {FeedbackHandlers} handlers
 */
export async function follow(turn, status, handlers, again = false) {
  const { signal, onTurn, onSentence, text = "Thinking…" } = handlers;
  let latest = turn;
  fill(status, waiting(text, "The tutor is slow on this computer. Your work is saved."));
  try {
    for await (const [name, data] of events(`turns/${turn.id}/feedback`, signal, { again })) {
      if (name === "sentence") onSentence?.(data);
      else onTurn((latest = data));
    }
    if (!offerRetry(latest, status, handlers)) fill(status);
    handlers.onDone?.(latest);
  } catch (error) {
    if (error.name !== "AbortError") showRetry(error.message, latest, status, handlers);
  }
}
