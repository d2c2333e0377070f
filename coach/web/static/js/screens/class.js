// One assignment: its sheet, the recordings that came back, and what the class needs next.

import { call, events, get, post, saveFile } from "../api.js";
import { button, card, field, fill, h, plural, reporting, select, tick, title, waiting } from "../dom.js";
import { shortDate } from "../parts/charts.js";
import { STATUSES, studentRow } from "../parts/student.js";
import { ofStudent, play, voice } from "../player.js";

const saver = (name, kind, label) =>
  button(label, async (control) => {
    const note = waiting("Getting ready…");
    control.parentElement.after(note);
    await saveFile(`homework/export/${kind}`, { name }).finally(() => note.remove());
  });

/** Each file of what was dropped, with the folders that it is in. */
async function filesIn(entry) {
  if (entry.isFile) return [[await new Promise((...settle) => entry.file(...settle)), entry.fullPath]];
  const [reader, found] = [entry.createReader(), []];
  for (let some = [null]; some.length; found.push(...some)) some = await new Promise((...settle) => reader.readEntries(...settle));
  return (await Promise.all(found.map(filesIn))).flat();
}

function collector(name, signal, redraw) {
  const status = h("div.stack");
  let [keep, stop] = [false, new AbortController()];
  const mark = (files) =>
    reporting(status, async () => {
      stop = new AbortController();
      signal.addEventListener("abort", () => stop.abort());
      const bar = h("progress", { "aria-label": "Marking" });
      fill(status, bar, h("div.row", button("Stop", () => stop.abort(), "quiet")));
      try {
        for (const [file, path] of await files) await post("homework/files", file, { name, file: path, saved_at: file.lastModified / 1000 });
        for await (const [, { done, total }] of events("homework/marks", stop.signal, { name, keep })) Object.assign(bar, { max: total, value: done });
      } finally {
        fill(status, stop.signal.aborted && h("div.row", button("Go on marking", () => mark([]))));
        await redraw();
      }
    });
  const chooser = (more) => {
    const onchange = ({ target }) => mark([...target.files].map((one) => [one, one.webkitRelativePath || one.name])).then(() => (target.value = ""));
    return h("input", { type: "file", onchange, ...more });
  };
  const ondrop = (event) => {
    event.preventDefault();
    mark(Promise.all([...event.dataTransfer.items].map((one) => one.webkitGetAsEntry()).filter(Boolean).map(filesIn)).then((found) => found.flat()));
  };
  const section = card(
    "2. Collect",
    h("p.soft.small", "Drop voice messages, a folder or a zip here. Sayso finds each student by the name of the file or its folder."),
    h("div.columns", field("Choose files", chooser({ multiple: true })), field("Choose a folder", chooser({ webkitdirectory: true }))),
    tick("Keep a copy of the recordings, to hear them another day", false, (on) => (keep = on)),
    status,
  );
  return Object.assign(section, { ondrop, ondragover: (event) => event.preventDefault() });
}

/** @param {Schema["Results"]} results */
function unplaced({ name, students, unplaced: files }, change) {
  const row = (/** @type {Schema["Unplaced"]} */ { id, name: file, status, may_be: likely }) => {
    const names = [...new Set([...likely, ...students.map((one) => one.name)])];
    const options = [["?", "Whose is this?"], ...names.map((one) => [one, one])];
    const choice = select(options, "?", (student) => reporting(choice, () => change(id, { student })));
    return h(
      "li.stack.tight",
      h("div.entry", h("span.own", file), button("▶ Listen", () => play(ofStudent({ name, file: id })), "small")),
      status !== "scored" && h("p.soft.small", STATUSES[status]),
      field(h("span.hidden-text", `The student of ${file}`), choice),
    );
  };
  return files.length > 0 && card("Files that need a name", h("ul.list", files.map(row)));
}

/** @param {Schema["Results"]} results */
function toTeach({ students, text, sounds, words }) {
  const scored = students.filter((one) => one.marks).length;
  const howMany = (count) => plural(count, "{count} student", "{count} students");
  const hear = (word) => button(`▶ ${word}`, () => play(voice(word, { within: "" })), "small.english");
  const shaded = ({ word, students: count }) => [h("span.shaded", { "--share": count / scored }, word), count > 0 && h("sup.soft", count), " "];
  const sound = (/** @type {Schema["HardSound"]} */ one) =>
    h("li.stack.tight", h("div.entry", h("strong", one.name), h("span.soft.small", howMany(one.students))), h("p.soft.small.english", one.words.join(", ")), h("div.row", one.pairs.flat().map(hear)));
  return (
    scored > 0 && [
      card("How many missed each word", h("p.english", text.map(shaded))),
      sounds.length > 0 && card("Sounds to teach next", h("ul.list", sounds.map(sound))),
      words.length > 0 && card("Words to teach next", h("ul.list", words.map((one) => h("li", h("div.row.apart", hear(one.word), h("span.soft.small", howMany(one.students))))))),
    ]
  );
}

/** @param {ScreenContext} context */
export async function classScreen(name, context) {
  const { signal } = context;
  const [place, opened] = [h("div.stack"), new Set()];
  const change = async (file, body) => draw(await call("PATCH", "homework/files", { query: { name, file }, body }));
  function draw(/** @type {Schema["Results"]} */ results) {
    const scored = results.students.filter((one) => one.marks).length;
    fill(
      place,
      unplaced(results, change),
      card(`${scored} of ${results.students.length} students have a score.`, h("ul.list", results.students.map((one) => studentRow(name, one, opened, change)))),
      toTeach(results),
    );
    return results;
  }
  const redraw = async () => draw(await get("homework/results", { name }));
  const { class_name: className, due } = await redraw();
  return [
    title(h("span.own", name)),
    h("p.soft", h("span.own", className), due && [" · ", `Last day: ${shortDate(due)}`]),
    card("1. Send it to your class", h("div.row.small", saver(name, "sheet", "Save the sheet"), saver(name, "voice", "Save the model reading"))),
    collector(name, signal, redraw),
    place,
    card(
      "3. Send it back",
      h("div.row.small", saver(name, "pages", "Save a page for each student"), saver(name, "csv", "Spreadsheet")),
      h("p.soft.small", "The marks help you listen. They are no exam grade."),
    ),
  ];
}
