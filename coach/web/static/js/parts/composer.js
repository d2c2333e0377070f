// Where a free answer is said or typed. What was heard can be fixed before it is sent.

import { button, fill, form, h } from "../dom.js";
import { recorder } from "./recorder.js";

/**
 * While `handsFree()` is true, speech sends itself.
 * @param {StepContext & { written?: boolean, draft?: string, purpose: () => Purpose | Promise<Purpose>,
 *   send: (answer: Schema["Answer"]) => Promise<void>, handsFree?: () => boolean }} options
 */
export function composer({ written, draft = "", signal, settings, purpose, send, handsFree = () => false }) {
  const label = written ? "Your sentence" : "Your answer";
  const placeholder = written ? "Write here…" : "Or type here…";
  const box = h("textarea", { rows: 2, maxlength: 4000, "aria-label": label, placeholder, "data-enter-sends": true, spellcheck: "false" }, draft);
  const hint = h("p.soft.small", { role: "status" });
  let [delivery, timer] = [null, null];

  const submit = button(written ? "Check" : "Send", async () => {
    hold();
    if (!box.value.trim()) throw new Error(written ? "Write a sentence first." : "Say or type something first.");
    microphone?.cancel();
    await send({ text: box.value, delivery });
    [box.value, delivery] = ["", null];
  }, "primary");

  function hold() {
    clearTimeout(timer);
    fill(hint);
  }

  /** @param {{ heard?: Schema["Dictated"]["result"] }} take */
  function onTake({ heard }) {
    if (heard.status === "no_speech") return heard.message;
    [box.value, delivery] = [heard.text, heard.delivery];
    box.rows = Math.min(8, 2 + Math.floor(box.value.length / 60));
    if (handsFree()) {
      fill(hint, "Sending… Tap the text to fix it.");
      timer = setTimeout(() => submit.click(), settings.fix_seconds * 1000);
    } else {
      fill(hint, "Did I hear you right? Fix the text if not.");
      submit.focus();
    }
    return null;
  }

  const microphone = written ? null : recorder({ signal, purpose, onTake });
  box.addEventListener("focus", () => {
    hold();
    microphone?.cancel();
  });
  signal.addEventListener("abort", hold);
  const element = form(submit, microphone, box, hint, h("div.row.centre", submit));
  return Object.assign(element, { box, listen: () => document.activeElement !== box && !box.value && microphone.start() });
}
