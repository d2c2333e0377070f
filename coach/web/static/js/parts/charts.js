// Numbers as pictures. Each has a text that says the same.

import { h } from "../dom.js";

const DAY = 86_400_000;
const iso = (time) => new Date(time).toISOString().slice(0, 10);
export const shortDate = (date) =>
  new Date(date).toLocaleDateString(document.documentElement.lang, { month: "short", day: "numeric", timeZone: "UTC" });

export function ring(value, { outOf = 100, large = false } = {}) {
  const circle = (classes, more) => h(`circle.${classes}`, { cx: 20, cy: 20, r: 18, pathLength: outOf, ...more });
  const shown = outOf > 10 ? Math.round(value) : value;
  return h(
    `div.ring.${large ? "large" : ""}`,
    { role: "img", "aria-label": `Score ${shown} out of ${outOf}` },
    h("svg", { viewBox: "0 0 40 40" }, circle(""), value > 0 && circle("arc", { "stroke-dasharray": `${value} ${outOf}` })),
    shown,
  );
}

export function figures(values) {
  const known = Object.entries(values).filter(([, value]) => value != null);
  return known.length > 0 && h("dl.figures", known.map(([name, value]) => h("div", h("dt", name), h("dd", Math.round(value)))));
}

/** @param {Schema["Progress"]} report */
export function lessonChart({ today, days }) {
  const scores = new Map(days.map((day) => [day.date, Math.round(day.score)]));
  const dates = Array.from({ length: 30 }, (_, index) => iso(Date.parse(today) - (29 - index) * DAY));
  const describe = (date) => `${shortDate(date)}: ${scores.get(date)}`;
  const bars = dates.map((date) =>
    scores.has(date) ? h("div.filled", { "--value": scores.get(date), title: describe(date) }) : h("div"),
  );
  const label = `Daily scores. ${dates.filter((date) => scores.has(date)).map(describe).join(", ") || "None yet."}`;
  return h(
    "figure",
    h("div.bars", { role: "img", "aria-label": label }, bars),
    h("figcaption.row.apart.soft.small", h("span", shortDate(dates[0])), h("span", "Today")),
  );
}

/** @param {Schema["Progress"]} report */
export function calendar({ today, days }) {
  const done = new Set(days.map((day) => day.date));
  const count = 29 + ((new Date(today).getUTCDay() + 6) % 7); // back to a Monday
  const dates = Array.from({ length: count }, (_, index) => iso(Date.parse(today) - (count - 1 - index) * DAY));
  const label = `Days with practice: ${dates.filter((date) => done.has(date)).map(shortDate).join(", ") || "None yet."}`;
  return h(
    "div.calendar",
    { role: "img", "aria-label": label },
    dates.slice(0, 7).map((date) => h("b.own", new Date(date).toLocaleDateString(document.documentElement.lang, { weekday: "narrow", timeZone: "UTC" }))),
    dates.map((date) => h(`span.${done.has(date) ? "done" : ""}.${date === today ? "now" : ""}`, Number(date.slice(8)))),
  );
}

/** @param {string} name @param {Schema["Point"][]} points */
export function trend(name, points, unit = "") {
  const values = points.map((point) => Math.round(point.value));
  const [low, high] = [Math.min(...values) - 5, Math.max(...values) + 5];
  const places = values.map((value, index) => [values.length > 1 ? index / (values.length - 1) : 1, (high - value) / (high - low)]);
  const change = values.length > 1 ? `${values[0]}${unit} → ${values.at(-1)}${unit}` : `${values[0]}${unit}`;
  return h(
    "div.stack.tight",
    h("p.row.apart", h("span", name), h("strong", { dir: "ltr" }, change)),
    values.length > 1 &&
      h(
        "svg.spark",
        { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" },
        h("polyline", { points: places.join(" ") }),
        h("path.dot", { d: `M${places.at(-1)}h0` }),
      ),
  );
}
