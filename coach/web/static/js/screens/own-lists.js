// The settings card for a teacher's lists: a preview before each import, and the lists that are there.

import { call, get, post } from "../api.js";
import { button, capital, card, failureNotice, field, fill, h, notice, plural, reporting, select, tick } from "../dom.js";
import { confirmed } from "../language.js";

const SHOWN = 200; // rows
const TONES = { added: "good", updated: "good", "left out": "warn" };

/** @param {Schema["RowOutcome"]} row */
const outcome = ({ place, text, outcome: what, why }) =>
  h("li", h(`span.chip.${TONES[what] ?? "plain"}`, what), h("span.own", ` ${text} `), h("span.soft.small", [capital(place), why].filter(Boolean).join(": ")));

export function ownLists() {
  const [result, saved] = [h("div.stack"), h("ul.list")];
  let isForEveryone = false;

  async function showSaved() {
    const row = (/** @type {Schema["OwnList"]} */ { id, name, kind, entries, is_shared: isShared, can_change: canChange }) => {
      const remove = async () => {
        if (!confirmed(`Remove the list “${name}”?`)) return;
        fill(result, notice((await call("DELETE", "lists", { query: { name: id } })).message, "good"));
        await showSaved();
      };
      const share = async () => {
        fill(result, notice((await post("lists/share", undefined, { name: id })).message, "good"));
        await showSaved();
      };
      const inside = h("details", h("summary", h("span.own", name), ": ", kind === "idioms" ? plural(entries.length, "{count} phrase", "{count} phrases") : plural(entries.length, "{count} question", "{count} questions")), h("p.soft.small.english", entries.slice(0, SHOWN).join(" · ")));
      const sharing = isShared ? h("span.chip.plain", "Shared") : button("Share", share, "small", { "aria-label": `Share ${name}` });
      return h("li", h("div.entry", inside, h("div.row", sharing, canChange && button("Remove", remove, "small", { "aria-label": `Remove ${name}` }))));
    };
    fill(saved, (await get("lists")).map(row));
  }

  /** @param {Blob} body @param {string} name @param {string[]} [chosen] */
  async function preview(body, name, chosen) {
    const query = { name, columns: chosen?.join(","), share: isForEveryone };
    const account = await post("import", body, { ...query, preview: true });
    const meanings = account.columns.map((one) => one.meaning);
    const labels = account.meanings.map((one) => [one, one === "skip" ? "Leave out" : capital(one.replace("_", " "))]);
    const change = (at) => async (meaning) => {
      meanings[at] = meaning;
      // Half-way through a swap the choice is not whole, so the columns stay and only the rest goes.
      await preview(body, name, meanings).catch((error) => fill(rest, failureNotice(error)));
    };
    const add = async () => {
      fill(result, notice((await post("import", body, query)).message, "good"));
      await showSaved();
    };
    const rows = [...account.rows.filter((one) => one.why), ...account.rows.filter((one) => !one.why)];
    const rest = h(
      "div.stack",
      notice(`Not added yet. ${account.message}`),
      h("div.row", button("Add this list", add, "primary"), button("Cancel", () => fill(result), "quiet")),
      h("ul.list", rows.slice(0, SHOWN).map(outcome)),
      rows.length > SHOWN && h("p.soft.small", `And ${rows.length - SHOWN} more rows.`),
    );
    const canChange = !account.rows.some((one) => one.place.startsWith("entry"));
    const column = (one, at) => field(`“${one.name}” is`, canChange ? select(labels, one.meaning, change(at)) : h("p", one.meaning));
    fill(result, h("div.columns", account.columns.map(column)), rest);
  }

  const file = h("input", { type: "file", accept: ".xlsx,.xlsm,.csv,.tsv,.txt,.json,.docx" });
  file.addEventListener("change", () =>
    reporting(file, () => {
      const [chosen] = file.files;
      fill(result);
      return chosen && preview(chosen, chosen.name).finally(() => (file.value = ""));
    }),
  );
  const pasted = h("textarea", { rows: 3, spellcheck: "false", placeholder: "run late - to be later than planned" });
  reporting(saved, showSaved);
  return card(
    "Your own lists",
    tick("Share what I add with everyone on this computer", false, (on) => {
      isForEveryone = on;
      fill(result);
    }),
    field("Add words, phrases or questions (Excel, CSV, Anki, Quizlet)", file),
    field("Or paste a list", pasted),
    h("div.row", button("Check my list", () => preview(new Blob([pasted.value]), "pasted list"))),
    result,
    saved,
  );
}
