// Every past session by day, and all that was said in one.

import { call, get } from "../api.js";
import { button, capital, card, fill, h, helpFor, title } from "../dom.js";
import { shortDate } from "../parts/charts.js";
import { markedSentence, remarks, takeOf, tip, totals } from "../parts/marks.js";
import { melody } from "../parts/melody.js";
import { answerNotes, offerRetry } from "../parts/notes.js";
import { corrections, report } from "../parts/report.js";
import { mine, play } from "../player.js";
import { starter } from "./home.js";
import { confirmed } from "../language.js";

const PAGE = 30;

/** @param {Schema["SessionRecord"]} record @param {Schema["ModeCard"][]} modes */
export function sessionRow({ id, mode, title: name, day: started, finished_day: day, score }, modes) {
  const outOf = modes.find((one) => one.name === mode)?.out_of ?? 100;
  const result = score == null ? (day ? "No score" : "Not finished") : outOf < 100 ? `${score} / ${outOf}` : Math.round(score);
  const about = `${capital(mode)} · ${shortDate(started)}`;
  return h("div.entry", h("div", h("a", { href: `#/history/${id}` }, name), h("p.soft.small", about)), h("span.chip.plain", result));
}

/** @param {Schema["ModeCard"][]} modes @param {ScreenContext} context */
async function allSessions(modes, { redraw }) {
  const first = await get("history");
  const records = [...first.sessions];
  const remember = () => window.history.replaceState({ scroll: scrollY, shown: records.length }, "");
  const days = h("div.stack", { onclick: remember });
  let last = first.sessions;
  while (last.length === PAGE && records.length < (window.history.state?.shown ?? 0)) {
    ({ sessions: last } = await get("history", { before: records.at(-1).id }));
    records.push(...last);
  }
  const more = button("Show more", async () => {
    const { sessions } = await get("history", { before: records.at(-1).id });
    records.push(...sessions);
    draw(sessions);
  });
  function draw(latest) {
    const dayOf = (record) => record.day;
    const rows = (day) => records.filter((one) => dayOf(one) === day).map((one) => h("li", sessionRow(one, modes)));
    fill(days, [...new Set(records.map(dayOf))].map((day) => card(`${shortDate(day)}, ${day.slice(0, 4)}`, h("ul.list", rows(day)))));
    more.hidden = latest.length < PAGE;
  }
  draw(last);
  const undo = ({ answer }) =>
    h("li", h("div.entry", answer, button("Undo", () => call("DELETE", "known", { query: { answer } }).then(redraw), "small", { "aria-label": `Undo ${answer}` })));
  return [
    title("History"),
    records.length === 0 && h("p.soft", "There is no practice yet."),
    first.known.length > 0 && card("You said that you know these", h("ul.list", first.known.map(undo))),
    days,
    h("div.row", more),
  ];
}

/** @param {Schema["Turn"]} turn @param {ScreenContext & { settings: Schema["Preferences"] }} context */
const marks = (turn, context) => [
  markedSentence(turn, { ...context, within: turn.text }),
  totals(turn.score, turn.notes.comparison),
  remarks(turn.score),
  (turn.notes.tips ?? turn.score.tips).map((one) => tip(one, context.settings, false)),
  melody(turn),
];

/** @param {Schema["Turn"]} turn @param {string} readingMode @param {ScreenContext & { settings: Schema["Preferences"] }} context */
function reading(turn, readingMode, context) {
  const take = takeOf(turn);
  const remove = async () => {
    if (!confirmed("Delete this take and its marks for good?")) return;
    await call("DELETE", `turns/${turn.id}`);
    await context.redraw();
  };
  return [
    turn.notes.rehearsal ? [report(turn, context), corrections(turn)] : marks(turn, context),
    h(
      "div.row.small",
      take && button("▶ Hear myself", () => play(mine(take))),
      !turn.notes.rehearsal && starter("Practise again", { mode: readingMode, text: turn.text }),
      button("Delete this take", remove, "quiet"),
    ),
  ];
}

const said = (who, text) => text && h("div", h("p.label", who), h("p.english", text));

/** @param {Schema["Turn"]} turn @param {string} question @param {boolean} isLast */
function answer(turn, question, isLast, { signal }) {
  const [notes, status] = [h("div.stack", answerNotes(turn)), h("div.stack")];
  offerRetry(turn, status, { signal, onTurn: (latest) => fill(notes, answerNotes(latest)) });
  return [question && [h("h2.english", question), helpFor(question)], said("You", turn.text), notes, status, isLast && said("Partner", turn.notes.reply)];
}

/** @param {ScreenContext} context */
export async function history(context) {
  const modes = await get("modes");
  if (!context.argument) return allSessions(modes, context);
  const id = Number(context.argument);
  const [{ session, turns, questions }, settings] = await Promise.all([get(`history/${id}`), get("settings")]);
  const readingMode = modes.find((one) => one.options.includes("text")).name;
  const discard = async () => {
    if (!confirmed(`Delete “${session.title}” and all its marks for good?`)) return;
    await call("DELETE", `sessions/${id}`);
    location.hash = "#/history";
  };
  const tries = turns.filter((turn) => turn.score || turn.kind === "answer");
  return [
    title(session.title),
    h("p.soft", `${capital(session.mode)} · ${shortDate(session.day)}`),
    h(
      "div.row",
      h("a.button", { href: `#/session/${id}` }, session.finished_day ? "See the result" : "Go on"),
      button("Delete this session", discard, "quiet"),
    ),
    tries.length === 0 && h("p.soft", "You said nothing in this session."),
    tries.map((turn) => h("div.card.stack", turn.score ? reading(turn, readingMode, { ...context, settings }) : answer(turn, questions[turn.step], turn === tries.at(-1), context))),
  ];
}
