// Any session: it draws the step that the engine gives, and knows no mode's order.

import { get, submitTo } from "../api.js";
import { h, title } from "../dom.js";
import { choose } from "../steps/choose.js";
import { conversation } from "../steps/conversation.js";
import { deliver } from "../steps/deliver.js";
import { part } from "../steps/part.js";
import { present } from "../steps/present.js";
import { repeat } from "../steps/repeat.js";
import { respond } from "../steps/respond.js";
import { summary } from "../steps/summary.js";
import { wait } from "../steps/wait.js";

const KINDS = { present, repeat, respond, choose, wait, summary, deliver, part };

function stageBar(stages, current) {
  const items = stages.map((name, index) =>
    h(`li.${index <= current ? "reached" : ""}`, { "aria-current": index === current && "step" }, h("span", name)),
  );
  return stages.length > 0 && h("ol.stages", { "aria-label": "Steps" }, items);
}

/** @param {ScreenContext} context */
export async function session(context) {
  const { argument, detail, signal, redraw } = context;
  const id = Number(argument);
  const [view, settings] = await Promise.all([get(`sessions/${id}`, { step: detail }), get("settings")]);
  signal.throwIfAborted();
  const { step } = view;
  const owesReply = step.kind === "wait" && view.opening.hands_free && !view.turns.find((one) => one.step === step.target).notes.reply;
  const draw = step.hands_free || owesReply ? conversation : KINDS[step.kind];
  // Each step has an address of its own, so that a reload, Back and Forward all come back to it.
  const hasAddress = draw !== conversation && !["wait", "part"].includes(step.kind);
  history.replaceState(null, "", `#/session/${id}${hasAddress ? `/${step.key}` : ""}`);
  const next = async () => {
    if (hasAddress) location.hash = `#/session/${id}${view.following ? `/${view.following}` : ""}`;
    else await redraw();
  };
  return [
    stageBar(view.stages, step.stage),
    h(
      "div.stack.tight",
      h("div.row.apart", title(step.title), step.position && !step.hands_free && h("span.chip.plain", step.position)),
      h("p.soft", step.instruction),
    ),
    draw(step, { view, settings, signal, profile: context.profile, submit: submitTo(id, step.key), next }),
  ];
}
