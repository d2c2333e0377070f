// One student's reading, on the teacher's screen.

import { call } from "../api.js";
import { button, field, fill, h, notice, reporting } from "../dom.js";
import { ofStudent, play } from "../player.js";
import { figures } from "./charts.js";

export const STATUSES = {
  scored: "Handed in",
  missing: "Not handed in",
  unreadable: "The file cannot be read",
  no_speech: "Nobody speaks in the recording",
  other_text: "This is another text",
};

/** @typedef {(file: string, body: Partial<Schema["RecordingChange"]>) => Promise<unknown>} Change */

/** @param {Schema["StudentResult"]} student @param {Change} change */
function words(name, student, change) {
  const { marks, hand_in: file } = student;
  const panel = h("div.row", h("span.soft.small", "Tap a word to hear it, or to change its mark."));
  const control = (/** @type {Schema["WordResult"]} */ { text, word, problem, start, end }, at) => {
    const onclick = () => {
      const turn = button(problem ? `“${word}” was right` : `“${word}” was wrong`, () => change(file, { word: at, is_right: Boolean(problem) }), "small");
      fill(panel, turn);
      if (end) reporting(panel, () => play(ofStudent({ name, file, start: Math.max(0, start), end })));
    };
    return h(`button.word.${problem ?? ""}`, { type: "button", onclick }, text);
  };
  return [h("div.marked.long.english", marks.words.map(control)), panel];
}

/** @param {Schema["StudentResult"]} student @param {Change} change */
function details(name, student, change) {
  const { hand_in: file, marks } = student;
  const saved = (control, work) => Object.assign(control, { onchange: () => reporting(control, () => work(control.value)) });
  const comment = saved(h("textarea", { rows: 2, maxlength: 4000, dir: "auto" }, student.comment), async (text) => {
    await call("PUT", "homework/comment", { query: { name }, body: { student: student.name, text } });
    student.comment = text;
  });
  const score = saved(h("input", { type: "number", min: 0, max: 100, value: Math.round(student.score) }), (value) => change(file, { score: value === "" ? null : Number(value) }));
  return [
    student.tries > 1 && h("p.soft.small", `There were ${student.tries} tries. The best one counts.`),
    student.message && notice(student.message),
    marks && [figures({ "Words a minute": student.words_per_minute, "Words right a minute": student.right_per_minute }), words(name, student, change)],
    student.weeks.length > 0 && h("p.soft.small", `Earlier scores: ${student.weeks.map((one) => Math.round(one.score)).join(" → ")}`),
    student.files.map(({ id, name: own }) =>
      h("div.row.small", h("span.soft.own", own), button("▶ Listen", () => play(ofStudent({ name, file: id }))), button("This is not theirs", () => change(id, { student: "" }), "quiet")),
    ),
    marks && h("div.columns", field("Your comment", comment), field("Score (empty it to get Sayso's back)", score)),
  ];
}

/** `opened` remembers whose rows are open. @param {Schema["StudentResult"]} student @param {Set<string>} opened @param {Change} change */
export function studentRow(name, student, opened, change) {
  const inside = h("div.stack.tight");
  const ontoggle = ({ target }) => {
    opened[target.open ? "add" : "delete"](student.name);
    fill(inside, target.open && details(name, student, change));
  };
  const outcome = student.score == null ? h(`span.chip.${student.status === "missing" ? "plain" : "warn"}`, STATUSES[student.status]) : h(`span.chip.${student.is_in_doubt ? "plain" : "good"}`, Math.round(student.score));
  const doubt = student.is_in_doubt && [h("span.chip.warn", "Other voices: please listen"), " "];
  const pace = student.right_per_minute != null && h("span.soft.small", `${student.right_per_minute} of ${student.words_per_minute} words a minute right`);
  const heading = h("summary", h("span.own", student.name), " ", outcome, " ", doubt, student.is_late && [h("span.chip.warn", "Late"), " "], pace);
  return h("li", h("details", { ontoggle, open: opened.has(student.name) }, heading, inside));
}
