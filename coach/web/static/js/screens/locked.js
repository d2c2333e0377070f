// What a browser sees that Sayso has not opened before.

import { button, field, form, h, title, withCommands } from "../dom.js";
import { key } from "../identity.js";

export function locked(redraw) {
  const typed = h("input", { autocomplete: "off", spellcheck: "false" });
  const open = button("Open", async () => {
    if (!(await key.offer(typed.value.trim()))) throw new Error("That is not Sayso's key. Copy all of it, and try again.");
    await redraw();
  });
  return [
    title("Please open Sayso again"),
    h("p", withCommands("Click Sayso on your desktop, or run `sayso`. This keeps your practice private. After that, this address works too.")),
    h("div.card", form(open, field(withCommands("Or run `sayso key` and paste the key here"), typed), h("div.row", open))),
  ];
}
