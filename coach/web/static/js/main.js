// Which screen is shown, by the address after "#".

import { get } from "./api.js";
import { button, failureNotice, fill, h, title } from "./dom.js";
import { key, person } from "./identity.js";
import { speak } from "./language.js";
import { checkHealth } from "./parts/readiness.js";
import { stopSound } from "./player.js";
import { history } from "./screens/history.js";
import { home } from "./screens/home.js";
import { homework } from "./screens/homework.js";
import { locked } from "./screens/locked.js";
import { people } from "./screens/people.js";
import { picker } from "./screens/picker.js";
import { progress } from "./screens/progress.js";
import { session } from "./screens/session.js";
import { settings } from "./screens/settings.js";

const SCREENS = new Map(Object.entries({ "": home, session, progress, history, settings, people, homework, start: picker }));
const main = document.getElementById("screen");
let leaving = new AbortController();

function show(content) {
  fill(main, h("div.stack", content));
  const heading = main.querySelector("h1");
  document.title = `${heading.textContent} · Sayso`;
  heading.focus({ preventScroll: true });
}

const speakTheBrowsers = () => speak(navigator.language.split("-")[0], true);

/** A new tab is the current person's. Null if the page's own person is gone, or nobody is current. */
async function whosePage() {
  const { profiles, current } = await get("profiles", { person: null });
  if (!person.get() && current) person.set(current);
  const own = profiles.find((one) => one.uid === person.get());
  if (!profiles.length) person.set(null);
  Object.assign(document.getElementById("who"), { textContent: own?.name ?? "", hidden: !own });
  await (own ? speak(own.first_language, (await get("settings")).own_language_first) : speakTheBrowsers());
  return { own, everyone: profiles };
}

async function signIn() {
  if (!location.hash.startsWith("#key=")) return;
  const given = location.hash.slice("#key=".length);
  window.history.replaceState(null, "", "#/");
  await key.offer(given);
}

async function redraw() {
  leaving.abort();
  stopSound();
  leaving = new AbortController();
  const { signal } = leaving;
  await signIn();
  const [, name = "", argument, detail] = location.hash.split("/");
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.getAttribute("href") === `#/${name}` ? "page" : null;
  let content;
  try {
    const [health, { own, everyone }] = await Promise.all([checkHealth(), whosePage()]);
    const screen = everyone.length && !own ? people : (SCREENS.get(name) ?? home);
    content = await screen({ argument, detail, signal, redraw, show, health, profile: own, everyone });
  } catch (error) {
    if (error.code === "NO_KEY") await speakTheBrowsers();
    const ways = h("div.row", button("Try again", redraw), h("a.button.primary", { href: "#/" }, "Home"));
    content = error.code === "NO_KEY" ? locked(redraw) : [title("I can't show this"), failureNotice(error), ways];
  }
  if (signal.aborted) return;
  show(content);
  if (name !== "settings") scrollBack();
}

/** A screen that is come back to may have noted where it was left. */
const scrollBack = () => scrollTo(0, window.history.state?.scroll ?? 0);

window.history.scrollRestoration = "manual";
addEventListener("hashchange", () => redraw().then(scrollBack));
redraw();
