// The teacher's screen: the classes, and setting homework. One assignment is in class.js.

import { call, get, post } from "../api.js";
import { button, card, field, h, reporting, select, title } from "../dom.js";
import { confirmed } from "../language.js";
import { shortDate } from "../parts/charts.js";
import { classScreen } from "./class.js";

const address = (name) => `#/homework/${encodeURIComponent(name)}`;

/** @param {Schema["Class"][]} classes */
function newHomework(classes) {
  const [name, className, due] = [h("input", { maxlength: 60 }), h("input", { maxlength: 54 }), h("input", { type: "date" })];
  const [text, names] = [h("textarea.english", { rows: 5 }), h("textarea", { rows: 5, dir: "auto" })];
  const file = h("input", { type: "file", accept: ".txt,.pdf,.docx,.md,.html,.htm" });
  file.addEventListener("change", () =>
    reporting(file, async () => {
      const [chosen] = file.files;
      if (chosen) text.value = (await post("document", chosen, { name: chosen.name })).text;
    }),
  );
  const fillIn = (chosen) => {
    const group = classes.find((one) => one.name === chosen);
    className.value = chosen;
    names.value = group?.students.map((one) => [one.name, one.language].filter(Boolean).join(", ")).join("\n") ?? "";
  };
  fillIn(classes.at(-1)?.name ?? "");
  const save = async () => {
    if (!name.value.trim() || !className.value.trim()) throw new Error("Give the homework a name, and the class too.");
    const saved = await post("homework", { name: name.value, text: text.value, class_name: className.value, names: names.value, due: due.value || null });
    location.hash = address(saved.name);
  };
  const kept = [...classes.map((one) => [one.name, one.name]), ["", "A new class"]];
  return card(
    "Set homework",
    h("div.columns", field("Name of the homework", name), field("Last day (you can leave this empty)", due)),
    field("The text, or a phrase on each line", text),
    field("Or open a file", file),
    classes.length > 0 && field("Your classes", select(kept, className.value, fillIn)),
    field("Name of the class", className),
    field("Students, one on each line. You can add a first language: “Ana Silva, Portuguese”.", names),
    h("div.row", button("Set it", save, "primary")),
  );
}

/** @param {Schema["Class"]} group @param {Schema["Assignment"][]} assignments */
function classCard({ name: className, students }, assignments, redraw) {
  const erase = (name, query) => {
    const remove = () => confirmed(`Delete “${name}” and all the marks for good?`) && call("DELETE", "homework", { query }).then(redraw);
    return button("Delete", remove, "quiet.small", { "aria-label": `Delete ${name}` });
  };
  const set = ({ name, set_at: when }) =>
    h("li", h("div.entry", h("div", h("a.own", { href: address(name) }, name), h("p.soft.small", shortDate(when.slice(0, 10)))), erase(name, { name })));
  const student = ({ name }) => h("li", h("div.entry", h("span.own", name), erase(name, { class_name: className, student: name })));
  return card(
    h("span.own", className),
    h("ul.list", assignments.toReversed().map(set)),
    h("details", h("summary", "Students"), h("ul.list", students.map(student)), h("div.entry", h("strong", "The whole class"), erase(className, { class_name: className }))),
  );
}

/** @param {ScreenContext} context */
export async function homework(context) {
  if (context.argument) return classScreen(decodeURIComponent(context.argument), context);
  const { classes, assignments } = await get("homework");
  return [
    title("Homework"),
    h("p.soft", "Set a reading. Your students send you voice messages, and Sayso helps you listen to them."),
    classes.map((group) => classCard(group, assignments.filter((one) => one.class_name === group.name), context.redraw)),
    newHomework(classes),
  ];
}
