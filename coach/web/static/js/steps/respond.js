import { button, fill, h } from "../dom.js";
import { composer } from "../parts/composer.js";
import { line } from "../parts/line.js";
import { spokenTip } from "../parts/marks.js";
import { answerNotes, follow, offerRetry } from "../parts/notes.js";
import { autoplay } from "../player.js";
import { actions, nextButton, passed } from "./actions.js";

/** @param {Schema["Step"]} step @param {StepContext} context */
export function respond(step, context) {
  const place = h("div.stack");
  const lines = step.lines.map((one) => line(one.text, { label: one.label, big: !step.written && one.text.length < 110 }));
  const { view } = context;
  let attempt = (view.turn?.attempt ?? 0) + 1;

  function ask(draft) {
    const input = composer({
      ...context,
      written: step.written,
      draft,
      attempt,
      openStep: () => step.key,
      send: async (answer) => reveal((await context.submit("answer", answer)).turn),
    });
    fill(place, input, actions(step, { ...context, reveal }));
    if (step.written) setTimeout(() => input.box.focus());
  }

  /** @param {Schema["Turn"]} turn */
  function reveal(turn, canRetry = step.can_retry) {
    const draw = (one) => [answerNotes(one), spokenTip(one, context.settings)];
    const notes = h("div.stack", { "aria-live": "polite" }, draw(turn));
    const status = h("div.stack");
    // Not the Next button: a second Enter must not skip the result.
    const result = h("div.card.stack", { tabindex: -1 }, turn.text && h("div", h("p.label", "You"), h("p.english", turn.text)), notes, status);
    attempt = turn.attempt + 1;
    fill(place, result, h("div.row.centre", canRetry && button("Try again", () => ask({ text: turn.text })), nextButton(context)));
    result.focus({ preventScroll: true });
    // No abort signal: the notes are saved, and a later step may need them.
    const handlers = { onTurn: (latest) => fill(notes, draw(latest)) };
    if (!turn.notes.outcome && !offerRetry(turn, status, handlers)) follow(turn, status, handlers);
  }

  if (!view.turn || (view.draft && view.can_retry)) ask(view.draft);
  else if (view.turn.kind === "answer" || view.turn.notes.outcome) reveal(view.turn, view.can_retry);
  else fill(place, passed(context));
  if (!step.written && !view.turn) autoplay(...lines.map((one) => one.sound));
  return [h("div.card.stack", lines), place];
}
