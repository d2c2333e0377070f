import { get, startSession } from "../api.js";
import { button, card, fill, h, plural } from "../dom.js";
import { figures, lessonChart, ring } from "../parts/charts.js";
import { correction } from "../parts/notes.js";

export function summary({ summary: result }, { view, health }) {
  const days = h("div.stack");
  if (result.idiom) {
    get("progress").then((progress) => fill(days, card(`Your streak: ${plural(progress.streak, "day")}`, lessonChart(progress))));
  }
  const corrected = view.turns.filter((turn) => turn.notes.check?.diff.length);
  return [
    h(
      "div.card.stack.centred",
      result.score != null && ring(result.score, { outOf: result.out_of, large: true }),
      h("h2", result.headline),
      figures(result.figures),
      h(`div.stack.tight.${result.advice.length > 2 ? "steps" : ""}`, result.advice.map((text) => h("p", text))),
    ),
    days,
    corrected.length > 0 && card("Your corrections", corrected.map((turn) => h("div.tip.stack.tight", correction(turn.notes.check).slice(1, 3)))),
    h(
      "div.row.centre",
      result.idiom && health.tutor && button("Use it in a 2-minute talk", () => startSession({ mode: "talk", idiom: result.idiom })),
      view.stages.length > 0 && button("Another idiom", () => startSession({ mode: view.mode, new: true })),
      h("a.button.primary", { href: "#/" }, "Home"),
    ),
  ];
}
