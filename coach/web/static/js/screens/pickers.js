// The screens that begin a session: an idiom, a scenario, a topic, a text.

import { call, get, post } from "../api.js";
import { field, fill, h, icon, notice, plural, reporting, tick, title } from "../dom.js";
import { starter } from "./home.js";

const IDIOMS_SHOWN = 30;

function resumeLink({ unfinished }, mode, text) {
  return unfinished[mode] && h("div.row", h("a.button", { href: `#/session/${unfinished[mode]}` }, text));
}

const tutorProblem = (health) => health.parts.find((part) => part.name === "Tutor").detail;

export async function idioms() {
  const all = await get("idioms");
  const list = h("ul.list");
  const count = h("p.soft.small", { role: "status" });
  const entry = ({ idiom, meaning }) =>
    h("li", h("div.entry", h("div", h("strong", idiom), h("p.soft.small", meaning)), starter("Learn", { mode: "lesson", idiom }, "", { "aria-label": `Learn ${idiom}` })));
  const filter = (text) => {
    const found = all.filter((one) => `${one.idiom} ${one.meaning}`.toLowerCase().includes(text.toLowerCase()));
    fill(list, found.slice(0, IDIOMS_SHOWN).map(entry));
    fill(count, plural(found.length, "idiom"), found.length > IDIOMS_SHOWN && ". Search to see more.");
  };
  filter("");
  const search = h("input", { type: "search", oninput: () => filter(search.value) });
  return [title("Pick an idiom"), field("Search", search), h("div.card.stack.tight", count, list)];
}

export async function talk({ health }) {
  const [scenarios, today] = await Promise.all([get("scenarios"), get("home")]);
  const tile = ({ name, title: heading, situation }) =>
    starter([icon("talk"), h("strong", heading), h("span.soft", situation)], { mode: "talk", scenario: name, new: true }, "card.tile");
  return [
    title("Talk"),
    health.tutor ? h("p.soft", "Choose a situation. Your partner speaks first.") : notice(`Talks need the tutor. ${tutorProblem(health)}`),
    resumeLink(today, "talk", "Go on with my last talk"),
    h("div.tiles", scenarios.map(tile)),
  ];
}

export async function interview({ health, redraw }) {
  const board = await get("topics");
  const today = await get("home");
  const setFocus = (topic) => async (on) => {
    const { id, ...details } = today.profile;
    const others = details.focus_topics.filter((one) => one !== topic);
    await call("PUT", `profiles/${id}`, { body: { ...details, focus_topics: on ? [...others, topic] : others } });
    redraw();
  };
  const row = ({ topic, average, answers, level, focus }) =>
    h(
      "li",
      h(
        "div.entry",
        h(
          "div",
          h("strong", topic),
          h("p.soft.small", average == null ? "Not tried yet" : `${average} out of 10 · ${plural(answers, "answer")} · ${level}`),
          average != null && h("progress", { max: 10, value: average, "aria-label": `${topic} average` }),
        ),
        h(
          "div.row.small",
          tick(["Focus", h("span.hidden-text", ` on ${topic}`)], focus, setFocus(topic)),
          starter("Start", { mode: "interview", topic, new: true }, "", { "aria-label": `Start ${topic}` }),
        ),
      ),
    );
  return [
    title("Interview"),
    !health.tutor && notice(`Without the tutor, scores are estimates. ${tutorProblem(health)}`),
    h("section.card.today.stack", h("p", board.advice), h("div.row", starter("Start (Auto)", { mode: "interview", new: true }, "primary"))),
    resumeLink(today, "interview", "Go on with my last interview"),
    h("div.card", h("ul.list", board.topics.map(row))),
  ];
}

export async function read() {
  const today = await get("home");
  const text = h("textarea", { rows: 8, spellcheck: "false" });
  const file = h("input", { type: "file", accept: ".txt,.md,.srt" });
  file.addEventListener("change", () =>
    reporting(file, async () => {
      const [chosen] = file.files;
      if (chosen) text.value = (await post("document", chosen, { name: chosen.name })).text;
    }),
  );
  const wanted = (whole) => () => ({ mode: "read", text: text.value, whole });
  return [
    title("Read"),
    resumeLink(today, "read", "Go on with my last text"),
    h(
      "div.card.stack",
      field("Paste your text", text),
      field("Or open a file (.txt, .md or .srt subtitles)", file),
      h("div.row", starter("Sentence by sentence", wanted(false), "primary"), starter("All at once", wanted(true))),
    ),
  ];
}
