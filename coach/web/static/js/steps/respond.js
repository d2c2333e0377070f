import { button, fill, h } from "../dom.js";
import { composer } from "../parts/composer.js";
import { line } from "../parts/line.js";
import { answerNotes, follow } from "../parts/notes.js";
import { autoplay } from "../player.js";
import { actions, nextButton } from "./actions.js";

/** @param {Schema["Step"]} step @param {StepContext} context */
export function respond(step, context) {
  const place = h("div.stack");
  const lines = step.lines.map((one) => line(one.text, { label: one.label, big: !step.written && one.text.length < 110 }));
  let attempt = 1;

  function ask(draft) {
    const input = composer({
      ...context,
      written: step.written,
      draft,
      purpose: () => ({ session: context.view.id, step: step.key }),
      send: async (answer) => reveal((await context.submit("answer", answer, { attempt })).turn),
    });
    fill(place, input, actions(step, { ...context, reveal }));
    if (step.written) setTimeout(() => input.box.focus());
  }

  function reveal(turn) {
    const notes = h("div.stack", { "aria-live": "polite" }, answerNotes(turn));
    const status = h("div.stack");
    const next = nextButton(context);
    attempt = turn.attempt + 1;
    fill(
      place,
      h("div.card.stack", turn.text && h("div", h("p.label", "You"), h("p", turn.text)), notes, status),
      h("div.row.centre", step.can_retry && button("Try again", () => ask(turn.text)), next),
    );
    next.focus({ preventScroll: true });
    // No abort signal: the notes are saved, and a later step may need them.
    if (!turn.notes.outcome) follow(turn, status, { onTurn: (latest) => fill(notes, answerNotes(latest)) });
  }

  ask("");
  if (!step.written) autoplay(...lines.map((one) => one.sound));
  return [h("div.card.stack", lines), place];
}
