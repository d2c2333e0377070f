import { button, h } from "../dom.js";
import { line } from "../parts/line.js";
import { autoplay } from "../player.js";
import { actions, passed } from "./actions.js";

/** @param {Schema["Step"]} step @param {StepContext} context */
export function present(step, context) {
  const lines = step.lines.map((one, index) => line(one.text, { label: one.label, big: index === 0 }));
  const next = () => context.submit("action", { action: "seen" }).then(context.next);
  if (context.view.turn) return [h("div.card.stack", lines), passed(context)];
  autoplay(...lines.slice(0, 2).map((one) => one.sound));
  return [h("div.card.stack", lines), h("div.row.centre", button("Next", next, "primary")), actions(step, context)];
}
