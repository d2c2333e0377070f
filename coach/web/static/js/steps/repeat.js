import { button, fill, h } from "../dom.js";
import { line } from "../parts/line.js";
import { markedSentence, remarks, tip, totals } from "../parts/marks.js";
import { follow } from "../parts/notes.js";
import { recorder } from "../parts/recorder.js";
import { autoplay, mine, play, voice } from "../player.js";
import { actions, nextButton } from "./actions.js";

/** @param {Schema["Step"]} step @param {StepContext} context */
export function repeat(step, context) {
  const { signal, settings } = context;
  const drawTips = (tips) => tips.map((one, index) => tip(one, settings, index === 0));
  const place = h("div.stack");
  const words = step.target.split(" ").length;
  let attempt = 1;

  function ask() {
    const model = line(step.target, { big: true, within: step.within });
    const microphone = recorder({ signal, purpose: () => ({ words }), onTake });
    const more = step.lines.map((one) => line(one.text, { label: one.label }));
    fill(place, h("div.card.stack", model, more), microphone, actions(step, context));
    return { model, microphone };
  }

  async function onTake({ blob }) {
    const saved = await context.submit("recording", blob, { attempt });
    if (saved.status === "no_speech") return saved.message;
    if (saved.turn.score) showResult(saved.turn, blob);
    else await context.next(); // another window skipped this step
    return null;
  }

  /** @param {Schema["Turn"]} turn */
  function showResult(turn, take) {
    const { score } = turn;
    const tips = h("div.stack", drawTips(score.tips));
    const status = h("div.stack");
    const next = nextButton(context);
    const announcement = h("p.hidden-text", { tabindex: -1 }, `Score ${Math.round(score.headline)}. ${score.praise ?? score.tips[0].lead}`);
    const sentence = markedSentence(turn, take, { ...context, within: step.within || step.target });
    attempt = turn.attempt + 1;
    fill(
      place,
      announcement,
      h("div.card.stack", sentence, totals(score, turn.notes.comparison), remarks(score, turn.notes.comparison), tips, status),
      h("div.row.centre", button("▶ Hear myself", () => play(mine(take))), button("Try again", () => ask().microphone.start()), next),
    );
    announcement.focus({ preventScroll: true });
    if (score.praise) return autoplay(voice(score.praise));
    const onTurn = (latest) => fill(tips, drawTips(latest.notes.tips));
    const onDone = (latest) => {
      const [first] = latest.notes.tips ?? score.tips;
      const undisturbed = tips.isConnected && !place.querySelector(".word-panel");
      if (undisturbed) autoplay(voice(`${first.lead} ${first.hint}`));
    };
    return follow(turn, status, { signal, onTurn, onDone, text: "Your tutor is writing a hint…" });
  }

  const { model } = ask();
  if (words <= 60) autoplay(model.sound);
  return place;
}
