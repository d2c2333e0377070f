// Where a free answer is said or typed. What was heard can be fixed before it is sent.

import { button, fill, form, h } from "../dom.js";
import { recorder } from "./recorder.js";

const THINKING_SECONDS = 1; // more silence is allowed than in reading

/** `transcribe` and `send` talk to the server; while `handsFree()` is true, speech sends itself. */
export function composer({ written, draft = "", signal, settings, transcribe, send, handsFree = () => false }) {
  const label = written ? "Your sentence" : "Your answer";
  const placeholder = written ? "Write here…" : "Or type here…";
  const box = h("textarea", { rows: 2, maxlength: 4000, "aria-label": label, placeholder, "data-enter-sends": true, spellcheck: "false" }, draft);
  const hint = h("p.soft.small", { role: "status" });
  let [delivery, timer, goingOn] = [[], null, false];

  const submit = button(written ? "Check" : "Send", async () => {
    hold();
    if (!box.value.trim()) throw new Error(written ? "Write a sentence first." : "Say or type something first.");
    microphone?.cancel();
    await send({ text: box.value, delivery });
    [box.value, delivery] = ["", []];
  }, "primary");

  function hold() {
    clearTimeout(timer);
    fill(hint);
  }

  async function onTake(take) {
    const heard = await transcribe(take);
    const wasGoingOn = goingOn;
    goingOn = false;
    if (!heard.text && !wasGoingOn) return heard.message;
    if (heard.text) {
      box.value = wasGoingOn ? `${box.value} ${heard.text}` : heard.text;
      delivery = [...(wasGoingOn ? delivery : []), heard.delivery];
      box.rows = Math.min(8, 2 + Math.floor(box.value.length / 60));
    }
    if (heard.unfinished) {
      goingOn = true; // the learner is looking for a word
      timer = setTimeout(() => microphone.start({ patience: 4 }));
    } else if (handsFree()) {
      fill(hint, "Sending… Tap the text to fix it.");
      timer = setTimeout(() => submit.click(), settings.fix_seconds * 1000);
    } else {
      fill(hint, "Did I hear you right? Fix the text if not.");
      submit.focus();
    }
    return null;
  }

  const limits = { silence: settings.silence_seconds + THINKING_SECONDS, patience: 20, longest: 180 };
  const microphone = written ? null : recorder({ signal, limits, onTake });
  box.addEventListener("focus", () => {
    hold();
    microphone?.cancel();
  });
  signal.addEventListener("abort", hold);
  const element = form(submit, microphone, box, hint, h("div.row.centre", submit));
  return Object.assign(element, { box, listen: () => document.activeElement !== box && !box.value && microphone.start() });
}
