// Help in a talk: a button for each kind, and the meaning of a word that is tapped.

import { button, fill, h } from "../dom.js";
import { inOwnWords, ownLanguage } from "../language.js";
import { line } from "./line.js";

const LABELS = { repeat: "Say it again", simpler: "Easier words", meaning: "Explain the words", suggestion: "What can I say?" };

/** Each sends its message for the learner. Alt with 1 to 4 presses it. @param {(message: string) => Promise<void>} ask */
export function helpButtons(helps, ask, signal) {
  const buttons = Object.entries(helps).map(([kind, message], at) =>
    button(LABELS[kind], () => ask(message), "small", { "aria-keyshortcuts": `Alt+${at + 1}`, title: `Alt+${at + 1}` }),
  );
  const row = h("div.row.centre", { role: "group", "aria-label": "Help" }, buttons);
  const onKey = (event) => {
    const chosen = event.altKey && !event.ctrlKey && !row.hidden && buttons.find((_, at) => event.code === `Digit${at + 1}`);
    if (!chosen) return;
    event.preventDefault();
    chosen.click();
  };
  addEventListener("keydown", onKey, { signal });
  return row;
}

/** A word that was asked about is explained in the learner's language too, whichever the page is in. */
export const ownMeaning = ({ meaning }) => h("p.own.soft", { lang: ownLanguage.code, dir: "auto" }, inOwnWords(meaning));

/** @param {string} text @param {Schema["Meaning"][] | null} meanings @param {(message: string) => Promise<void>} ask */
export function explainedLine(text, meanings, ask, slow = false) {
  const [element, shown] = [line(text, { slow }), h("div.meaning.stack.tight", { role: "status" })];
  const words = element.querySelector(".words").children;
  for (const { word, meaning, places } of meanings ?? []) {
    const keep = () => ask(`What does “${word}” mean?`).then(() => fill(shown));
    const onclick = () => fill(shown, h("p.english", h("strong", word), `: ${meaning}`), ownMeaning({ meaning }), h("div.row", button("Add to my review", keep, "small")));
    for (const at of places) fill(words[at], h("button.hard-word", { type: "button", onclick }, words[at].textContent));
  }
  element.append(shown);
  return element;
}
