// The settings card for taking data out, bringing it in, and erasing it.

import { call, post, saveFile } from "../api.js";
import { button, card, field, fill, h, notice, reporting } from "../dom.js";
import { confirmed } from "../language.js";

const EXPORTS = { backup: "My backup", report: "Report for my teacher", anki: "Anki deck", csv: "Spreadsheet" };

const save = (kind, everyone = false) => saveFile(`export/${kind}`, everyone ? { person: null } : { everyone });

const isTheSame = (name, place) =>
  new Promise((resolve) => {
    const choice = (label, answer) => button(label, () => resolve(answer));
    fill(place, notice(`Is “${name}” in this backup the same person as “${name}” here?`), h("div.row", choice("Yes, the same person", true), choice("No, another person", false)));
  }).finally(() => fill(place));

/** @param {Schema["Profile"]} profile */
export function ownData(profile, redraw) {
  const result = h("div.stack");
  const file = h("input", { type: "file", accept: ".zip" });
  file.addEventListener("change", () =>
    reporting(file, async () => {
      const [chosen] = file.files;
      fill(result);
      const { name } = chosen;
      try {
        const query = { name, same_person: [], other_person: [] };
        let planned = await post("import", chosen, { ...query, preview: true });
        for (const one of planned.namesakes) query[(await isTheSame(one, result)) ? "same_person" : "other_person"].push(one);
        if (planned.namesakes.length) planned = await post("import", chosen, { ...query, preview: true });
        if (!confirmed(`${planned.message} Go on?`)) return;
        const { message } = await post("import", chosen, query);
        fill(result, notice(message, "good"), h("div.row", h("a.button", { href: "#/people" }, "Choose who is practising")));
      } finally {
        file.value = "";
      }
    }),
  );
  const erase = (question, /** @type {Url<"DELETE">} */ path, after) => async () => {
    if (!confirmed(question)) return;
    fill(result, notice((await call("DELETE", path)).message, "good"));
    after?.();
  };
  return card(
    "Your data",
    h("p.soft.small", "Everything stays on this computer. You can save a copy:"),
    h("div.row.small", Object.entries(EXPORTS).map(([kind, label]) => button(label, () => save(kind))), button("Backup of everyone", () => save("backup", true))),
    field("Restore a backup", file),
    result,
    profile &&
      h(
        "div.row.small",
        button("Delete my recordings", erase(`Delete ${profile.name}'s recordings for good? You cannot undo this.`, `profiles/${profile.id}/recordings`), "danger"),
        button("Delete my profile", erase(`Delete ${profile.name}'s profile for good? You cannot undo this.`, `profiles/${profile.id}`, redraw), "danger"),
      ),
  );
}
