import { get, startSession } from "../api.js";
import { button, card, fill, h, plural } from "../dom.js";
import { figures, lessonChart, ring } from "../parts/charts.js";
import { correction, stands } from "../parts/notes.js";

/** @param {Schema["Step"]} step @param {StepContext} context */
export function summary({ summary: result }, { view }) {
  const days = h("div.stack");
  if (result.earns_day && !view.part_of) {
    get("progress").then((progress) => fill(days, card(plural(progress.streak, "Your streak: {count} day", "Your streak: {count} days"), lessonChart(progress))));
  }
  const corrected = view.turns.filter((turn) => turn.notes.check?.diff.length && stands(turn));
  return [
    h(
      "div.card.stack.centred",
      result.score != null && ring(result.score, { outOf: result.out_of, large: true }),
      h("h2", result.headline),
      figures(result.figures),
      h(`div.stack.tight.${result.advice.length > 2 ? "steps" : ""}`, result.advice.map((text) => h("p", text))),
    ),
    days,
    corrected.length > 0 && card("Your corrections", corrected.map((turn) => h("div.tip", correction(turn, { withMarks: false })))),
    h(
      "div.row.centre",
      !view.part_of && result.offers.map(({ label, request }) => button(label, () => startSession(request))),
      view.opening.kind !== "part" && h("a.button", { href: `#/history/${view.id}` }, "See all my answers"),
      h("a.button.primary", { href: view.part_of ? `#/session/${view.part_of}` : "#/" }, view.part_of ? "Go on with today" : "Home"),
    ),
  ];
}
