// The quiet buttons under a step: skip, "I know this one", end.

import { button, h } from "../dom.js";
import { confirmed } from "../language.js";

const LABELS = { skipped: "Skip", known: "I know this one", finished: "End" };

/** @param {Schema["Step"]} step @param {StepContext} context */
export function actions(step, context) {
  const act = (action) => async () => {
    if (action === "finished" && context.view.stages.length && !confirmed("End now? This will have no score.")) return null;
    const { turn } = await context.submit("action", { action });
    return turn.notes.outcome && context.reveal ? context.reveal(turn) : context.next();
  };
  const offered = step.actions.filter((action) => LABELS[action]);
  return h("div.row.centre", offered.map((action) => button(LABELS[action], act(action), "quiet")));
}

export const nextButton = (context) => button("Next", context.next, "primary");

/** What stands under a step that was passed without an answer. @param {StepContext} context */
export const passed = (context) => [
  context.view.turn.kind !== "seen" && h("p.soft.centred", "You did not do this step."),
  h("div.row.centre", nextButton(context)),
];
