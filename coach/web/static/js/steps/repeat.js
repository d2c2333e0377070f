import { button, fill, h, offerFile } from "../dom.js";
import { line } from "../parts/line.js";
import { markedSentence, remarks, rememberTake, takeOf, tip, totals } from "../parts/marks.js";
import { melody } from "../parts/melody.js";
import { follow } from "../parts/notes.js";
import { recorder } from "../parts/recorder.js";
import { autoplay, mine, play, silence, voice } from "../player.js";
import { actions, nextButton, passed } from "./actions.js";

/** @param {Schema["Step"]} step @param {StepContext} context */
export function repeat(step, context) {
  const { signal, settings, view } = context;
  const drawTips = (tips) => tips.map((one, index) => tip(one, settings, index === 0));
  const place = h("div.stack");
  const words = step.target.split(" ").length;

  function ask() {
    const model = line(step.target, { big: true, within: step.within, model: true });
    const spans = model.querySelectorAll(".words span");
    const light = (count) => spans.forEach((word, at) => word.classList.toggle("read", at < count));
    const purpose = () => ({ words, session: view.id, step: step.key, key: crypto.randomUUID() });
    const microphone = recorder({ signal, purpose, onTake, onHeard: (level) => light(level.words_read) });
    const cue = h("p.soft.centred", { role: "status" });
    // The microphone stays shut while the voice speaks, or the voice would get the marks.
    const shadow = async () => {
      const say = (text) => () => fill(cue, text);
      const isWhole = await play(say("First, just listen."), model.sound, say("Now say it with me."), silence(0.8), model.sound);
      fill(cue, isWhole && "Now tap the microphone, and say it alone.");
    };
    const shadowing = words > 2 && words <= 60 && [h("div.row.centre", button("Say it with the voice", shadow, "small")), cue];
    const more = step.lines.map((one) => line(one.text, { label: one.label }));
    fill(place, h("div.card.stack", model, more), microphone, shadowing, actions(step, context));
    return { model, microphone };
  }

  /** @param {{ blob?: Blob, saved?: Schema["Recorded"]["result"] }} take */
  function onTake({ blob, saved }) {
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
    const announcement = h("p.hidden-text", { tabindex: -1 }, number, score.praise ?? score.tips[0]?.lead ?? score.advice);
    const sentence = markedSentence(turn, { ...context, within: step.within || step.target });
    fill(
      place,
      announcement,
      h("div.card.stack", sentence, totals(score, notes.comparison), remarks(score, notes.comparison), tips, status, melody(turn)),
      h(
        "div.row.centre",
        take && button("▶ Hear myself", () => play(mine(take))),
        take && view.mode === "read" && !step.within && button("Save it to hand in", async () => offerFile(await take(), `${context.profile.name} ${step.position}.wav`)),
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
      if (first && undisturbed) autoplay(voice(`${first.lead} ${first.hint}`));
    };
    if (score.praise) autoplay(voice(score.praise));
    else follow(turn, status, { signal, onTurn, onDone, text: "Your tutor is writing a hint…" });
  }

  if (view.turn?.score) {
    showResult(view.turn, false);
  } else if (view.turn) {
    fill(place, h("div.card", line(step.target, { big: true, within: step.within, model: true })), passed(context));
  } else {
    const { model } = ask();
    if (words <= 60) autoplay(model.sound);
  }
  return place;
}
