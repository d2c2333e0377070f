// The screen that begins a session of any mode, drawn from what that mode offers.

import { call, get, post } from "../api.js";
import { field, fill, h, icon, notice, reporting, tick, title } from "../dom.js";
import { starter } from "./home.js";

const SHOWN = 30;

function textCard(name, label) {
  const text = h("textarea", { rows: 6, spellcheck: "false", oninput: () => keep(text.value) }, sessionStorage.getItem(name));
  const keep = (value) => sessionStorage.setItem(name, value.slice(0, 250_000));
  const file = h("input", { type: "file", accept: ".txt,.pdf,.docx,.md,.html,.htm,.srt,.vtt" });
  file.addEventListener("change", () =>
    reporting(file, async () => {
      const [chosen] = file.files;
      if (chosen) keep((text.value = (await post("document", chosen, { name: chosen.name })).text));
    }),
  );
  return { text, fields: [field(label, text), field("Or open a file (Word, PDF, text, a web page or subtitles)", file)] };
}

/** @param {Schema["Picker"]} offered */
function starts({ intro, starts: offers, text_field: textField, text_label: textLabel, text_starts: textOffers }) {
  const typed = textField && textCard(textField, textLabel);
  const buttons = (some, takeText) =>
    h("div.row", some.map(({ label, request }, index) => starter(label, () => (takeText ? { ...request, [textField]: typed.text.value } : request), index ? "" : "primary")));
  if (typed && !textOffers.length) return h("section.card.stack", h("p", intro), typed.fields, buttons(offers, true));
  return [h("section.card.stack.today", h("p", intro), buttons(offers, false)), typed && h("section.card.stack", typed.fields, buttons(textOffers, true))];
}

/** @param {Schema["Choice"]} choice */
function entry({ name, title: heading, detail, start, level, focus }, /** @type {ScreenContext} */ { profile, redraw }) {
  const setFocus = (on) => reporting(item, () => call("PATCH", `profiles/${profile.id}`, { body: { focus: { [name]: on } } }).then(redraw));
  const bar = level != null && h("progress", { value: level, "aria-label": `${heading} average` });
  const item = h(
    "li",
    h(
      "div.entry",
      h("div", h(`strong.${start.request.idiom ? "english" : ""}`, heading), h("p.soft.small", detail), bar),
      h(
        "div.row.small",
        focus != null && tick([h("span", { "aria-hidden": "true" }, "Focus"), h("span.hidden-text", `Focus on the topic ${heading}`)], focus, setFocus),
        starter(start.label, start.request, "", { "aria-label": `${start.label} ${heading}` }),
      ),
    ),
  );
  return item;
}

/** @param {Schema["Choice"][]} choices */
function list(choices, context) {
  const [items, count] = [h("ul.list"), h("p.soft.small", { role: "status" })];
  const filter = (text) => {
    const found = choices.filter((one) => `${one.title} ${one.detail}`.toLowerCase().includes(text.toLowerCase()));
    fill(items, found.slice(0, SHOWN).map((one) => entry(one, context)));
    fill(count, choices.length > SHOWN && `${found.length} found.`, found.length > SHOWN && " Search to see more.");
  };
  filter("");
  const search = h("input", { type: "search", oninput: () => filter(search.value) });
  return [choices.length > SHOWN && field("Search", search), h("div.card.stack.tight", count, items)];
}

/** @param {ScreenContext} context */
export async function picker(context) {
  const { argument } = context;
  const [offered, modes] = await Promise.all([get(`modes/${argument}/picker`), get("modes")]);
  const mode = modes.find((one) => one.name === argument);
  const [own, others] = [false, true].map((isAside) => offered.choices.filter((one) => one.is_aside === isAside));
  const tile = (/** @type {Schema["Choice"]} */ one) =>
    starter([icon(mode.icon), h("strong", one.title), h("span.soft", one.detail)], one.start.request, "card.tile");
  return [
    title(offered.title),
    offered.notice && notice(offered.notice),
    mode.unfinished && h("div.row", h("a.button", { href: `#/session/${mode.unfinished}` }, "Go on from last time")),
    offered.starts.length > 0 ? starts(offered) : h("p.soft", offered.intro),
    offered.choices.length > 0 && (offered.as_tiles ? h("div.tiles", offered.choices.map(tile)) : list(own, context)),
    others.length > 0 && h("details.stack", h("summary", "Other kinds of work"), list(others, context)),
  ];
}
