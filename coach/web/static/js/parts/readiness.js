// What is ready, what is missing, and fetching the rest.

import { events, get } from "../api.js";
import { fill, h } from "../dom.js";

export async function checkHealth() {
  const health = await get("health", { person: null });
  const missing = health.parts.find((part) => !part.ok && part.name !== "Tutor"); // the coach is whole without one
  const badge = document.getElementById("badge");
  badge.hidden = false;
  badge.className = `badge ${!health.ready ? "bad" : missing ? "warn" : ""}`;
  const part = missing?.name;
  badge.textContent = missing ? `${part} missing` : "Ready";
  badge.title = missing?.detail ?? "";
  return health;
}

/** @param {"models" | "tutor" | "voice"} what */
export async function download(what, place, query = undefined, onNextModel = undefined) {
  const bars = new Map();
  fill(place);
  for await (const [, { name, done, total }] of events(`setup/${what}`, undefined, query)) {
    if (!bars.has(name)) {
      onNextModel?.();
      bars.set(name, h("progress"));
      place.append(h("label.field", h("span", name), bars.get(name)));
    }
    if (total) Object.assign(bars.get(name), { max: total, value: done });
  }
  await checkHealth();
}
