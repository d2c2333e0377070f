// What a presentation's run came to.

import { button, card, h, notice } from "../dom.js";
import { mine, play } from "../player.js";
import { ring, trend } from "./charts.js";
import { markedSentence, takeOf, tip } from "./marks.js";
import { correction } from "./notes.js";

export const clockTime = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const chips = (counts) => h("div.row", Object.entries(counts).map(([name, count]) => h("span.chip.plain.english", `${name} × ${count}`)));
const part = (heading, isEmpty, content, instead) => card(heading, isEmpty ? h("p.soft", instead) : content);

/** @param {Schema["Turn"]} turn */
export const corrections = (turn) => {
  const shown = turn.notes.checks?.map((_, index) => h("div.tip", correction(turn, { index, withMarks: false })));
  return shown && part("Your English", !shown.length, shown, "I changed nothing. I do not find every mistake.");
};

/** @param {Schema["Turn"]} turn @param {Omit<MarksContext, "within">} context */
export function report(turn, context) {
  const { score, notes, recording } = turn;
  const found = notes.rehearsal;
  const take = takeOf(turn);
  const shown = (name, value) => (name === "Seconds" ? clockTime(value) : Math.round(value));
  const figure = ([name, value]) =>
    h("div", h("dt", name === "Seconds" ? "Time" : name), h("dd", name in found.first && `${shown(name, found.first[name])} → `, shown(name, value)));
  const pause = (/** @type {Schema["Pause"]} */ { after, seconds }) =>
    h("li", `${seconds} seconds after “${score.words[after].word}”, at ${clockTime(score.words[after].end)}`);
  const pace = found.pace.map((value) => ({ date: "", value }));
  const words = h("div.row", found.words.map((at) => h("span.chip.warn.english", score.words[at].word)));
  return [
    card(
      Object.keys(found.first).length ? "Your first run → this run" : "Your report",
      h("div.score", ring(score.headline), h("dl.figures", Object.entries(found.figures).map(figure))),
      found.remarks.map((text) => h("p", text)),
      score.advice && notice(score.advice),
    ),
    card(
      "What I heard",
      markedSentence(turn, { ...context, within: "" }),
      take && h("div.row", button("▶ Hear myself", () => play(mine(take)))),
      !recording && h("p.soft.small", take ? "This recording is not kept. You can hear it only until you leave this page." : "This recording was not kept. You can keep recordings in Settings."),
    ),
    part("Words and sounds to practise", !found.words.length, [words, score.tips.map((one) => tip(one, context.settings, false)), h("p.soft.small", "The hardest words come back in your review.")], "I marked no word."),
    h(
      "div.columns",
      card("Pace", trend("Words a minute, start to end", pace)),
      part("Long pauses", !found.pauses.length, h("ul.small", found.pauses.map(pause)), "None."),
      part("Fillers", !Object.keys(found.fillers).length, chips(found.fillers), "I heard none."),
      part("Words that you often said", !Object.keys(found.repeated).length, chips(found.repeated), "None."),
    ),
    found.left_out && part("Left out of your script", !found.left_out.length, h("ul", found.left_out.map((text) => h("li.english", text))), "Nothing."),
  ];
}
