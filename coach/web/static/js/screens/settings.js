import { call, get } from "../api.js";
import { button, capital, card, field, fill, h, reporting, select, tick, title, withCommands } from "../dom.js";
import { ownLanguage } from "../language.js";
import { chosenDevice } from "../microphone.js";
import { languageField, microphoneCheck } from "../parts/person.js";
import { download } from "../parts/readiness.js";
import { forgetClips, play, voice } from "../player.js";
import { ownData } from "./own-data.js";
import { ownLists } from "./own-lists.js";
import { tutorCard } from "./tutor.js";

const SPEEDS = [[0.8, "Slow"], [0.9, "A little slow"], [1, "Normal"], [1.15, "Fast"]];
const SILENCES = [[1, "Short"], [1.5, "Normal"], [2.5, "Long"], [4, "Very long"]];
const COURSES = [["auto", "Follow my level"], ["phrases", "Everyday phrases"], ["idioms", "Idioms"]];
const STRICTNESS = [["gentle", "Gentle: only big mistakes"], ["normal", "Normal"], ["strict", "Strict: small mistakes too"]];

/** The value in force is always among the options, even if it was set in the file. */
const including = (options, value, label = value) =>
  options.some(([one]) => one === value) ? options : [...options, [value, label]];

/** @param {Schema["Profile"]} profile @param {string[]} languages */
function aboutMe(profile, languages, redraw) {
  const update = (/** @type {Partial<Schema["Changes"]>} */ body) => reporting(section, () => call("PATCH", `profiles/${profile.id}`, { body }));
  const section = card(
    h("span.own", profile.name),
    field("Name", h("input", { value: profile.name, maxlength: 60, onchange: ({ target }) => update({ name: target.value }).then((done) => done && redraw()) })),
    field("First language", languageField(languages, profile.first_language, (value) => update({ first_language: value }).then((done) => done && redraw()))),
    tick("Keep my recordings, so I can hear my progress", profile.keep_recordings, (on) => update({ keep_recordings: on })),
    h("div.row", h("a.button", { href: "#/people" }, "Change or add a person")),
  );
  return section;
}

/** @param {Schema["Readiness"]} health */
function partsList(health, redraw) {
  const bars = h("div.stack");
  const row = (part) =>
    h("li", h(`span.chip.${part.ok ? "good" : "warn"}`, `${part.ok ? "✓" : "!"} ${part.name}`), " ", h("span.small", withCommands(part.detail)));
  return card(
    "What is ready",
    h("ul.list", health.parts.map(row)),
    h("div.row", health.parts.some((part) => !part.ok && part.name !== "Tutor") && button("Download what is missing", () => download("models", bars).then(redraw))),
    bars,
  );
}

/** @param {ScreenContext} context */
export async function settings({ health, signal, redraw, profile }) {
  const [values, choices, tutor] = await Promise.all([get("settings"), get("choices"), get("tutor")]);
  const devices = (await navigator.mediaDevices.enumerateDevices()).filter((one) => one.kind === "audioinput" && one.label);
  const heading = title("Settings");
  const change = (changes) =>
    reporting(heading, async () => {
      await call("PATCH", "settings", { body: changes });
      forgetClips();
    });
  const choice = (label, name, options, after) =>
    field(label, select(including(options, values[name]), values[name], (value) => change({ [name]: typeof values[name] === "number" ? Number(value) : value }).then(after)));
  const voices = choices.voices.map((name) => [name, capital(name.split("-")[1].replace("ljspeech", "Linda")), true]);
  const voiceBars = h("div.stack");
  const voiceSelect = select(voices, values.voice, (name) =>
    reporting(voiceSelect, async () => {
      try {
        await download("voice", voiceBars, { name });
      } catch (error) {
        voiceSelect.value = values.voice;
        fill(voiceBars);
        throw error;
      }
      await change({ voice: name }).then(redraw);
    }),
  );
  const models = [["none", "No tutor"], ...choices.tutor_models.map((name) => [name.replace(/:latest$/, ""), name, true])];
  const microphone = devices.find((one) => one.deviceId === chosenDevice.get())?.label ?? chosenDevice.get();
  const microphones = [["", "The usual one"], ...devices.map((one) => [one.label, one.label, true])];
  return [
    heading,
    profile && aboutMe(profile, choices.languages, redraw),
    profile &&
      card(
        "Your course",
        ownLanguage.code !== "en" && [
          tick("Show my language first, and English with one tap", values.own_language_first, (on) => change({ own_language_first: on }).then(redraw)),
          h("p.soft.small", "The translations were written by a computer."),
        ],
        tick("English is new to me", values.new_to_english, (on) => change({ new_to_english: on })),
        choice("Lessons", "course", COURSES),
        choice("Your kind of work", "job_field", [["", "Not chosen"], ...choices.job_fields.map((name) => [name, name])]),
      ),
    card(
      "Voice",
      h("div.columns", field("Voice", voiceSelect), choice("Speed", "speed", SPEEDS)),
      voiceBars,
      h("div.row", button("▶ Hear the voice", () => play(voice("Hello! This is my voice.")))),
    ),
    card(
      "Microphone and marks",
      h(
        "div.columns",
        choice("Marking of your sounds", "strictness", STRICTNESS),
        choice("Silence before I stop listening", "silence_seconds", SILENCES),
        field("Microphone", select(including(microphones, microphone, `${microphone} (not plugged in)`), microphone, chosenDevice.set)),
      ),
      tick("Show sounds in IPA too, like /θɪŋk/", values.show_ipa, (on) => change({ show_ipa: on })),
      microphoneCheck(signal),
    ),
    tutorCard(
      tutor,
      redraw,
      choice("Model", "tutor_model", including(models, values.tutor_model, `${values.tutor_model} (not installed)`), redraw),
      tick("Ask interview questions in other words", values.reword_questions, (on) => change({ reword_questions: on })),
    ),
    partsList(health, redraw),
    ownLists(),
    ownData(profile, redraw),
  ];
}
