import { call, get, post } from "../api.js";
import { button, capital, card, field, form, h, reporting, select, tick, title, withCommands } from "../dom.js";
import { chosenDevice } from "../microphone.js";
import { languageField, microphoneCheck } from "../parts/person.js";
import { download } from "../parts/readiness.js";
import { forgetClips, play, voice } from "../player.js";
import { ownData } from "./own-data.js";

const SPEEDS = [[0.8, "Slow"], [0.9, "A little slow"], [1, "Normal"], [1.15, "Fast"]];
const SILENCES = [[1, "Short"], [1.5, "Normal"], [2.5, "Long"], [4, "Very long"]];
const STRICTNESS = [["gentle", "Gentle: only big mistakes"], ["normal", "Normal"], ["strict", "Strict: small mistakes too"]];

/** The value in force is always among the options, even if it was set in the file. */
const including = (options, value, label = value) =>
  options.some(([one]) => one === value) ? options : [...options, [value, label]];

/** @param {Schema["Profile"]} profile @param {Schema["Choices"]} choices */
function people(profile, choices, change, redraw) {
  const update = (changes) =>
    reporting(section, async () => {
      profile = await call("PUT", `profiles/${profile.id}`, { body: { ...profile, ...changes } });
    });
  const name = h("input", { maxlength: 60 });
  const add = button("Add", () => post("profiles", { name: name.value }).then(redraw));
  const names = choices.profiles.map((one) => [one.name, one.name]);
  const section = card(
    "You",
    profile && [
      h(
        "div.columns",
        field("Who is practising?", select(names, profile.name, (value) => change({ profile: value }).then(redraw))),
        field("First language", languageField(choices.languages, profile.first_language, (value) => update({ first_language: value }))),
      ),
      tick("Keep my recordings, so I can hear my progress", profile.keep_recordings, (on) => update({ keep_recordings: on })),
    ],
    h("details", h("summary", "Add a person"), form(add, field("Name", name), h("div.row", add))),
  );
  return section;
}

/** @param {Schema["Readiness"]} health */
function partsList(health, redraw) {
  const bars = h("div.stack");
  const fetchButton = (label, what) => button(label, () => download(what, bars).then(redraw));
  const row = (part) =>
    h("li", h(`span.chip.${part.ok ? "good" : "warn"}`, `${part.ok ? "✓" : "!"} ${part.name}`), " ", h("span.small", withCommands(part.detail)));
  return card(
    "What is ready",
    h("ul.list", health.parts.map(row)),
    h("div.row", !health.ready && fetchButton("Download what is missing", "models"), !health.tutor && fetchButton("Get the tutor", "tutor")),
    bars,
  );
}

/** @param {ScreenContext} context */
export async function settings({ health, signal, redraw }) {
  const [values, choices, { profile }] = await Promise.all([get("settings"), get("choices"), get("home")]);
  const devices = (await navigator.mediaDevices.enumerateDevices()).filter((one) => one.kind === "audioinput" && one.label);
  const heading = title("Settings");
  const change = (changes) =>
    reporting(heading, async () => {
      await call("PATCH", "settings", { body: changes });
      forgetClips();
    });
  const choice = (label, name, options, after) =>
    field(label, select(including(options, values[name]), values[name], (value) => change({ [name]: value }).then(after)));
  const voices = choices.voices.map((name) => [name, capital(name.split("-")[1].replace("ljspeech", "Linda"))]);
  const models = [["none", "No tutor"], ...choices.tutor_models.map((name) => [name.replace(/:latest$/, ""), name])];
  const microphones = [["", "The usual one"], ...devices.map((one) => [one.deviceId, one.label])];
  return [
    heading,
    people(profile, choices, change, redraw),
    card(
      "Voice",
      h("div.columns", choice("Voice", "voice", voices, redraw), choice("Speed", "speed", SPEEDS)),
      h("div.row", button("▶ Hear the voice", () => play(voice("Hello! This is my voice.")))),
    ),
    card(
      "Listening",
      h(
        "div.columns",
        choice("Marking", "strictness", STRICTNESS),
        choice("Silence before I stop listening", "silence_seconds", SILENCES),
        field("Microphone", select(microphones, chosenDevice.get(), chosenDevice.set)),
      ),
      tick("Show sounds in IPA too, like /θɪŋk/", values.show_ipa, (on) => change({ show_ipa: on })),
      microphoneCheck(signal),
    ),
    card(
      "Tutor",
      choice("Model", "tutor_model", including(models, values.tutor_model, `${values.tutor_model} (not installed)`), redraw),
      tick("Ask interview questions in other words", values.reword_questions, (on) => change({ reword_questions: on })),
    ),
    partsList(health, redraw),
    ownData(profile),
  ];
}
