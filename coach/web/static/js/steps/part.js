// A day's list: what is done, what comes now, and what is left.

import { post } from "../api.js";
import { button, h } from "../dom.js";
import { actions } from "./actions.js";

const TONES = { Done: "good", Now: "warn" };

/** @param {Schema["Step"]} step @param {StepContext} context */
export function part(step, context) {
  const enter = async () => {
    const { id } = await post(`sessions/${context.view.id}/part`);
    if (id === context.view.id) await context.next();
    else location.hash = `#/session/${id}`;
  };
  const row = ({ text, label }) => h("li", h("div.entry", label === "Now" ? h("strong", text) : text, h(`span.chip.${TONES[label] ?? "plain"}`, label)));
  return [
    h("div.card", h("ul.list", step.lines.map(row))),
    h("div.row.centre", button(step.session ? "Go on" : "Start", enter, "primary")),
    actions(step, context),
  ];
}
