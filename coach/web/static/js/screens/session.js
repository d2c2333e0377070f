// Any session: it draws the step that the engine gives, and knows no mode's order.

import { get, submitTo } from "../api.js";
import { h, title } from "../dom.js";
import { choose } from "../steps/choose.js";
import { conversation } from "../steps/conversation.js";
import { present } from "../steps/present.js";
import { repeat } from "../steps/repeat.js";
import { respond } from "../steps/respond.js";
import { summary } from "../steps/summary.js";
import { wait } from "../steps/wait.js";

const KINDS = { present, repeat, respond, choose, wait, summary };

function stageBar(stages, current) {
  const items = stages.map((name, index) =>
    h(`li.${index <= current ? "reached" : ""}`, { "aria-current": index === current && "step" }, h("span", name)),
  );
  return stages.length > 0 && h("ol.stages", { "aria-label": "Steps" }, items);
}

/** @param {ScreenContext} context */
export async function session({ argument, signal, redraw }) {
  const id = Number(argument);
  const [view, settings] = await Promise.all([get(`sessions/${id}`), get("settings")]);
  signal.throwIfAborted();
  const { step } = view;
  /** @type {Submit} */
  const submit = (what, body, query) =>
    submitTo(id, step.key)(what, body, query).catch((error) => {
      if (error.code === "CONFLICT") redraw(); // the terminal or another tab went on
      throw error;
    });
  const draw = step.hands_free ? conversation : KINDS[step.kind];
  return [
    stageBar(view.stages, step.stage),
    h(
      "div.stack.tight",
      h("div.row.apart", title(step.title), step.position && !step.hands_free && h("span.chip.plain", step.position)),
      h("p.soft", step.instruction),
    ),
    draw(step, { view, settings, signal, submit, next: redraw }),
  ];
}
