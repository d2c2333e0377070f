import { h } from "../dom.js";
import { follow } from "../parts/notes.js";
import { actions } from "./actions.js";

/** @param {Schema["Step"]} step @param {StepContext} context */
export function wait(step, context) {
  const status = h("div.card.stack");
  const turn = context.view.turns.find((one) => one.step === step.target);
  follow(turn, status, { signal: context.signal, onTurn: () => {}, onDone: context.next });
  return [status, actions(step, context)];
}
