import { button, fill, h } from "../dom.js";
import { line } from "../parts/line.js";
import { markedSentence, remarks, rememberTake, takeOf, tip, totals } from "../parts/marks.js";
import { follow } from "../parts/notes.js";
import { recorder } from "../parts/recorder.js";
import { autoplay, mine, play, voice } from "../player.js";
import { actions, nextButton, passed } from "./actions.js";

/** @param {Schema["Step"]} step @param {StepContext} context */
export function repeat(step, context) {
  const { signal, settings, view } = context;
  const drawTips = (tips) => tips.map((one, index) => tip(one, settings, index === 0));
  const place = h("div.stack");
  const words = step.target.split(" ").length;

  function ask() {
    const model = line(step.target, { big: true, within: step.within });
    const microphone = recorder({ signal, purpose: () => ({ words }), onTake });
    const more = step.lines.map((one) => line(one.text, { label: one.label }));
    fill(place, h("div.card.stack", model, more), microphone, actions(step, context));
    return { model, microphone };
  }

  async function onTake({ blob }) {
    const saved = await context.submit("recording", blob);
    if (saved.status === "no_speech") return saved.message;
    rememberTake(saved.turn.id, blob);
    showResult(saved.turn, true);
    return null;
  }

  /** @param {Schema["Turn"]} turn */
  function showResult(turn, isNew) {
    const { score, notes } = turn;
    const tips = h("div.stack", drawTips(notes.tips ?? score.tips));
    const [status, take] = [h("div.stack"), takeOf(turn)];
    const number = score.other_text ? "" : `Score ${Math.round(score.headline)}. `;
    const announcement = h("p.hidden-text", { tabindex: -1 }, number, score.praise ?? score.tips[0]?.lead);
    const sentence = markedSentence(turn, { ...context, within: step.within || step.target });
    fill(
      place,
      announcement,
      h("div.card.stack", sentence, totals(score, notes.comparison), remarks(score, notes.comparison), tips, status),
      h(
        "div.row.centre",
        take && button("▶ Hear myself", () => play(mine(take))),
        (isNew || view.can_retry) && button("Try again", () => ask().microphone.start()),
        nextButton(context),
      ),
    );
    if (!isNew) return;
    announcement.focus({ preventScroll: true });
    const onTurn = (latest) => fill(tips, drawTips(latest.notes.tips));
    const onDone = (latest) => {
      const [first] = latest.notes.tips ?? score.tips;
      const undisturbed = tips.isConnected && !place.querySelector(".word-panel");
      if (undisturbed) autoplay(voice(`${first.lead} ${first.hint}`));
    };
    if (score.praise) autoplay(voice(score.praise));
    else follow(turn, status, { signal, onTurn, onDone, text: "Your tutor is writing a hint…" });
  }

  if (view.turn?.score) {
    showResult(view.turn, false);
  } else if (view.turn) {
    fill(place, h("div.card", line(step.target, { big: true, within: step.within })), passed(context));
  } else {
    const { model } = ask();
    if (words <= 60) autoplay(model.sound);
  }
  return place;
}
