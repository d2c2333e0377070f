// The big record button. Space works too.

import { failureNotice, fill, h, icon, notice } from "../dom.js";
import { DROP, record } from "../microphone.js";
import { openTake, stopSound } from "../player.js";

const DOUBLE_CLICK = 500; // milliseconds
let clicked = null;

const source = (event) => event.target;
document.addEventListener("pointerdown", (event) => (clicked = source(event).closest("button")));
document.addEventListener("keydown", (event) => {
  if (event.key === "Tab") clicked = null;
  // Space still presses a control that was reached with the keyboard.
  const isControl = source(event).matches("input, textarea, select, button, summary");
  const buttons = [...document.querySelectorAll("button")].filter((one) => one.matches(".record"));
  const target = buttons.find((one) => one.matches(".on, .word-panel *")) ?? buttons[0];
  if (event.code !== "Space" || !target || (isControl && event.target !== clicked)) return;
  event.preventDefault();
  source(event).blur();
  if (!event.repeat) target.click();
});

/**
 * `onTake` may return a message to show.
 * @param {{ label?: string, purpose: () => Purpose | Promise<Purpose>, signal: AbortSignal, compact?: boolean, listening?: string,
 *   onHeard?: (level: Schema["Level"], seconds: number) => unknown,
 *   onTake: (take: Awaited<ReturnType<typeof record>>) => unknown }} options
 */
export function recorder({ label = "Tap and speak", purpose, signal, compact = false, listening = "I'm listening. I stop when you stop.", onHeard, onTake }) {
  const status = h("p.soft.small", { role: "status" });
  const message = h("div.stack");
  const control = h("button.record.primary", { type: "button" });
  const element = h(`div.recorder.stack.tight.centred.${compact ? "compact" : ""}`, control, status, message);
  let [stop, began, busy, discard, shown] = [null, 0, false, false, ""];

  function show(text, recording = false) {
    fill(control, icon(recording ? "stop" : "mic"));
    control.classList.toggle("on", recording);
    control.ariaLabel = recording ? "Stop recording" : label;
    status.textContent = shown = text;
  }

  async function start() {
    if (busy) return;
    openTake.cancel?.(); // only one at a time
    [stop, began, busy, discard, openTake.cancel] = [new AbortController(), Date.now(), true, false, cancel];
    stopSound();
    fill(message);
    show("One moment…", true);
    try {
      // Only once the server has samples, so that nobody speaks into a microphone that is still opening.
      const onLevel = (/** @type {Schema["Level"]} */ heard) => {
        const text = heard.listening && !stop?.signal.aborted ? listening : "One moment…";
        onHeard?.(heard, heard.seconds);
        if (shown !== text) status.textContent = shown = text;
        control.style.setProperty("--level", heard.level);
      };
      signal.addEventListener("abort", cancel);
      const take = await record(await purpose(), stop.signal, onLevel).finally(() => {
        control.style.removeProperty("--level");
        if (openTake.cancel === cancel) openTake.cancel = null;
      });
      stop = null;
      show("One moment…");
      const said = signal.aborted || discard || !element.isConnected ? null : await onTake(take);
      if (said) fill(message, notice(said));
    } catch (error) {
      fill(message, failureNotice(error));
    }
    [stop, busy] = [null, false];
    show(label);
  }

  function cancel() {
    discard = true;
    stop?.abort(DROP);
  }

  control.addEventListener("click", () => {
    if (!stop) start();
    else if (Date.now() - began > DOUBLE_CLICK) {
      stop.abort();
      show("One moment…");
    }
  });
  show(label);
  return Object.assign(element, { start, cancel });
}

