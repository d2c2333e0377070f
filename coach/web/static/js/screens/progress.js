import { get } from "../api.js";
import { button, capital, card, h, plural, title } from "../dom.js";
import { calendar, lessonChart, shortDate, trend } from "../parts/charts.js";
import { kept, play, voice } from "../player.js";
import { sessionRow } from "./history.js";
import { starter } from "./home.js";

const orElse = (items, text, shown = items) => (items.length ? shown : h("p.soft", text));
const list = (items) => items.length > 0 && h("ul.list", items.map((item) => h("li", item)));

/** @param {Schema["SoundTrend"]} sound @param {Schema["ModeCard"][]} modes */
function soundRow(sound, modes) {
  const mode = modes.find((one) => one.options.includes("sound")).name;
  const drill = starter("Drill", { mode, sound: sound.phone }, "", { "aria-label": `Drill ${sound.label}` });
  return h("div.entry", trend(sound.label, sound.right, "%"), drill);
}

/** @param {Schema["FirstAndLatest"]} pair */
function comparison({ text, first, latest }) {
  const take = (name, /** @type {Schema["KeptTake"]} */ { turn, date, headline }) =>
    button(`▶ ${name}, ${shortDate(date)}: ${Math.round(headline)}`, () => play(kept(turn)), "small");
  return h("div.stack.tight", h("p.english", text), h("div.row", take("First", first), take("Latest", latest)));
}

/** @param {Schema["LearningPlan"]} plan */
function planCard({ targets, good, changes, has_evidence: hasEvidence }) {
  const target = (/** @type {Schema["Target"]} */ { name, label, next_step: next, percent_right: right }) =>
    h("div.entry", h("div", h("strong", capital(label)), h("p.soft.small", `${right}% right. Next, ${next}.`)), starter("Practise", { mode: "sound", name }, "", { "aria-label": `Practise ${label}` }));
  const change = (/** @type {Schema["Change"]} */ { label, then, now, verdict }) =>
    h("div.entry", `${capital(label)}: ${then}% → ${now}%`, h(`span.chip.${verdict === "better" ? "good" : "plain"}`, verdict));
  return card(
    "Your plan",
    orElse(targets, hasEvidence ? "No sound goes wrong again and again." : "There is no plan yet.", list(targets.map(target))),
    good.length > 0 && h("p", `Already good: ${good.join(", ")}.`),
    changes.length > 0 && [h("p.label", "Your first check → your latest"), list(changes.map(change))],
    h("div.row", starter("Find my sounds (3 minutes)", { mode: "placement" }, "small")),
  );
}

/** @param {Schema["SpeakingLevel"]} found */
const levelCard = ({ level, low, high, can, next_step: next, rose_from: before, message }) =>
  card(
    level ? `Your speaking level: ${low} to ${high}, out of 9` : "Your speaking level",
    before && h("p.notice.good", `It has gone up from about ${Math.round(before)}.`),
    level && [h("p", can), h("p", next)],
    h("p.soft.small", message),
  );

export async function progress() {
  const [report, modes, plan, level] = await Promise.all([get("progress"), get("modes"), get("plan"), get("level")]);
  const words = report.words.map(({ name }) => button(`▶ ${name}`, () => play(voice(name, { within: "", slow: true })), "small.english"));
  const rules = report.rules.map(({ name, count }) => h("div.entry", capital(name), h("span.soft.small", plural(count, "{count} time", "{count} times"))));
  const trends = report.pace.length > 0 && [trend("Pronunciation", report.pronunciation), trend("Words a minute", report.pace)];
  const idioms = h("div.row", report.idioms.map((idiom) => h("span.chip.plain.english", idiom)));
  return [
    title("Progress"),
    levelCard(level),
    planCard(plan),
    card("Daily scores, last 30 days", lessonChart(report)),
    h(
      "div.columns",
      card(plural(report.streak, "Streak: {count} day", "Streak: {count} days"), calendar(report)),
      card("How you sound", trends || h("p.soft", "Do a lesson to see this.")),
      card("Words to work on", orElse(words, "None now.", h("div.row", words))),
      card("Grammar to watch", orElse(rules, "Nothing now.", list(rules))),
    ),
    card("Your sounds, day by day", orElse(report.sounds, "None now.", list(report.sounds.slice(0, 4).map((one) => soundRow(one, modes))))),
    report.recordings.length > 0 && card("Hear your progress", list(report.recordings.map(comparison))),
    card(
      `Phrases learned: ${report.idioms.length}`,
      report.idioms.length > 20 ? h("details.stack", h("summary", "Show them"), idioms) : idioms,
    ),
    card("Past sessions", orElse(report.sessions, "None yet.", list(report.sessions.map((one) => sessionRow(one, modes))))),
  ];
}
