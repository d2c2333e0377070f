// The first run: downloads, a name, a microphone check, then the first day.

import { call, get, startSession } from "../api.js";
import { button, field, fill, form, h, notice, tick, title, waiting, withCommands } from "../dom.js";
import { isInOwnLanguage, ownLanguage, speak } from "../language.js";
import { languageField, microphoneCheck } from "../parts/person.js";
import { checkHealth, download } from "../parts/readiness.js";
import { addPerson } from "./people.js";

function downloads({ redraw, health }) {
  const storage = health.parts.find((part) => part.name === "Storage" && !part.ok);
  if (storage) return [title("Sayso needs help"), h("p.notice.bad", withCommands(storage.detail))];
  const bars = h("div.stack");
  // The first lesson can begin while the text models, which come last, are still on their way.
  let wentOn = false;
  const goOn = () => {
    if (!wentOn) redraw();
    wentOn = true;
  };
  const onNextModel = async () => (await checkHealth()).ready && goOn();
  download("models", bars, undefined, onNextModel).then(goOn, (error) =>
    bars.append(notice(error.message, "bad"), h("div.row", button("Try again", redraw, "primary"))),
  );
  return [
    title("Getting Sayso ready"),
    h("p.soft", "Sayso downloads its ears, its voice and its grammar, about 2.5 GB. After this, it works without the internet."),
    h("div.card", bars),
  ];
}

function checkMicrophone({ signal }) {
  const begin = async () => {
    fill(status, waiting("Getting ready…"));
    const { tile } = (await get("modes")).find((mode) => mode.tile.feature);
    await startSession(tile.start.request).finally(() => fill(status));
  };
  const status = h("div.stack");
  return [
    title("Can I hear you?"),
    h("p.soft", "Your browser will ask to use the microphone. Choose “Allow”."),
    h("div.card", microphoneCheck(signal)),
    h("div.row", button("Start my first day", begin, "primary")),
    status,
  ];
}

/** @param {ScreenContext} context */
export async function welcome(context, profile) {
  if (profile || !context.health.ready) return downloads(context);
  const { languages } = await get("choices");
  const name = h("input", { autocomplete: "given-name", maxlength: 60 });
  let [language, isNew] = [ownLanguage.code === "en" ? null : ownLanguage.name, false];
  const next = button("Next", async () => {
    await addPerson({ name: name.value, first_language: language });
    const isOwnFirst = isInOwnLanguage() && language?.toLowerCase() === ownLanguage.name;
    await call("PATCH", "settings", { body: { new_to_english: isNew, own_language_first: isOwnFirst } });
    await speak(language?.toLowerCase(), isOwnFirst);
    Object.assign(document.getElementById("who"), { textContent: name.value.trim(), hidden: false });
    context.show(checkMicrophone(context));
  }, "primary");
  return [
    title("Welcome to Sayso"),
    h("p.soft", "Speak a little English every day. Your voice stays on this computer."),
    h(
      "div.card",
      form(
        next,
        field("What is your name?", name),
        field("What is your first language?", languageField(languages, language, (value) => (language = value))),
        tick("English is new to me", false, (on) => (isNew = on)),
        h("div.row", next),
      ),
    ),
    h("p.small", h("a", { href: "#/settings" }, "I have a backup from another computer")),
  ];
}
