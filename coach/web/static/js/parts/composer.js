// Where a free answer is said or typed. What was heard can be fixed before it is sent.

import { request } from "../api.js";
import { button, fill, form, h } from "../dom.js";
import { recorder } from "./recorder.js";

const CHECK_IT = "Did I hear you right? Fix the text if not.";

/**
 * While `handsFree()` is true, speech sends itself.
 * @param {StepContext & { written?: boolean, draft?: Partial<Schema["Draft"]>, attempt?: number, openStep: () => string | Promise<string>,
 *   send: (answer: Schema["Answer"]) => Promise<void>, handsFree?: () => boolean }} options
 */
export function composer({ written, draft, attempt = 1, view, signal, settings, openStep, send, handsFree = () => false }) {
  const label = written ? "Your sentence" : "Your answer";
  const placeholder = written ? "Write here…" : "Or type here…";
  const box = h("textarea", { rows: 2, maxlength: 4000, "aria-label": label, placeholder, "data-enter-sends": true, spellcheck: "false" }, draft?.text);
  const hint = h("p.soft.small", { role: "status" }, draft?.delivery?.length > 0 && CHECK_IT);
  let [delivery, timer, saving, isSaved] = [draft?.delivery ?? [], null, Promise.resolve(), true];

  async function saveDraft() {
    if (isSaved) return;
    isSaved = true;
    const body = { text: box.value, delivery, attempt };
    // A draft that cannot be saved is still in the box, and sending it will say why.
    await request("PUT", `sessions/${view.id}/steps/${await openStep()}/draft`, { body, keepalive: true }).catch(() => {});
  }

  function changed() {
    isSaved = false;
    saving = saving.then(saveDraft);
  }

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

  /** @param {{ heard?: Schema["Dictated"]["result"] }} take */
  function onTake({ heard }) {
    if (heard.status === "no_speech") return heard.message;
    const before = box.value.trim();
    [box.value, delivery] = before ? [`${before} ${heard.text}`, [...delivery, heard.delivery]] : [heard.text, [heard.delivery]];
    changed();
    box.rows = Math.min(8, 2 + Math.floor(box.value.length / 60));
    if (handsFree() && !heard.notice) {
      fill(hint, "Sending… Tap the text to fix it.");
      timer = setTimeout(() => submit.click(), settings.fix_seconds * 1000);
    } else {
      fill(hint, CHECK_IT);
      submit.focus();
    }
    return heard.notice;
  }

  const purpose = async () => ({ session: view.id, step: await openStep() });
  box.addEventListener("input", changed);
  addEventListener("pagehide", saveDraft, { signal });
  const microphone = written ? null : recorder({ signal, purpose, onTake });
  const stop = () => {
    hold();
    microphone?.cancel();
  };
  box.addEventListener("focus", stop);
  signal.addEventListener("abort", hold);
  const element = form(submit, microphone, box, hint, h("div.row.centre", submit));
  return Object.assign(element, { box, stop, listen: () => document.activeElement !== box && !box.value && microphone.start() });
}
