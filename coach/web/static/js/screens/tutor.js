// The settings card that gets a tutor in one step.

import { call } from "../api.js";
import { button, card, fill, h, notice } from "../dom.js";
import { download } from "../parts/readiness.js";

const STATES = {
  running: "Ollama is running.",
  installed: "Ollama is on this computer. Sayso starts it when you get a model.",
  missing: "Ollama is not on this computer. Sayso works without it. For a partner that can talk about anything, install it from ollama.com, and come back here.",
};

/** @param {Schema["TutorChoice"]} choice @param {() => Promise<void>} redraw */
export function tutorCard({ ollama, models, memory_gb: memory, recommended }, redraw, ...controls) {
  const [bars, ending] = [h("div.stack"), h("div.row")];
  const pull = async () => {
    fill(ending, button("Cancel", () => call("DELETE", "setup/tutor"), "quiet"));
    await download("tutor", bars, { model: recommended.name }).finally(() => [fill(bars), fill(ending)]);
    await redraw();
  };
  const isOffered = recommended && ollama !== "missing" && !models.includes(recommended.name);
  return card(
    "Tutor",
    h("p.soft", STATES[ollama]),
    recommended ? h("p", `With ${Math.round(memory)} GB of memory, ${recommended.name} fits this computer.`) : notice("This computer has too little memory for a tutor."),
    isOffered && h("div.row", button(`Get ${recommended.name} (${recommended.download_gb} GB)`, pull, "primary")),
    bars,
    ending,
    controls,
  );
}
