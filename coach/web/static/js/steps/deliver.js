import { button, fill, h } from "../dom.js";
import { rememberTake } from "../parts/marks.js";
import { follow } from "../parts/notes.js";
import { recorder } from "../parts/recorder.js";
import { clockTime, corrections, report } from "../parts/report.js";
import { actions, nextButton, passed } from "./actions.js";

/** @param {Schema["Step"]} step @param {StepContext} context */
export function deliver(step, context) {
  const { signal, view } = context;
  const place = h("div.stack");

  function ask() {
    const aim = step.target_seconds ? ` / ${clockTime(step.target_seconds)}` : "";
    const clock = h("p.centred.stress", { role: "timer" }, `0:00${aim}`);
    const onHeard = (_, seconds) => fill(clock, `${clockTime(seconds)}${aim}`, seconds > 330 && [" · ", "Stop before 6:00!"]);
    const purpose = () => ({ words: 0, session: view.id, step: step.key, key: crypto.randomUUID() });
    const microphone = recorder({ signal, purpose, onTake, onHeard, listening: "I'm listening. Tap again when you have finished." });
    fill(place, microphone, clock, step.lines.length > 0 && h("div.card.stack", step.lines.map((one) => h("p.english", one.text))), actions(step, context));
  }

  /** @param {{ blob?: Blob, saved?: Schema["Recorded"]["result"] }} take */
  function onTake({ blob, saved }) {
    if (saved.status === "no_speech") return saved.message;
    rememberTake(saved.turn.id, blob);
    show(saved.turn, true);
    return null;
  }

  /** @param {Schema["Turn"]} turn */
  function show(turn, canRetry) {
    const [english, status] = [h("div.stack", corrections(turn)), h("div.stack")];
    fill(place, report(turn, context), english, status, h("div.row.centre", canRetry && button("Run it again", ask), nextButton(context)));
    if (!turn.notes.checks) follow(turn, status, { signal, onTurn: (latest) => fill(english, corrections(latest)), text: "Checking your sentences…" });
  }

  if (view.turn?.score) show(view.turn, view.can_retry);
  else if (view.turn) fill(place, passed(context));
  else ask();
  return place;
}
