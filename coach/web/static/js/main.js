// Which screen is shown, by the address after "#".

import { button, fill, h, notice, title } from "./dom.js";
import { checkHealth } from "./parts/readiness.js";
import { stopSound } from "./player.js";
import { home } from "./screens/home.js";
import { picker } from "./screens/picker.js";
import { progress } from "./screens/progress.js";
import { session } from "./screens/session.js";
import { settings } from "./screens/settings.js";

const SCREENS = new Map(Object.entries({ "": home, session, progress, settings, start: picker }));
const main = document.getElementById("screen");
let leaving = new AbortController();

function show(content) {
  fill(main, h("div.stack", content));
  const heading = main.querySelector("h1");
  document.title = `${heading.textContent} · Sayso`;
  heading.focus({ preventScroll: true });
}

async function redraw() {
  leaving.abort();
  stopSound();
  leaving = new AbortController();
  const { signal } = leaving;
  const [, name = "", argument] = location.hash.split("/");
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.getAttribute("href") === `#/${name}` ? "page" : null;
  let content;
  try {
    content = await (SCREENS.get(name) ?? home)({ argument, signal, redraw, show, health: await checkHealth() });
  } catch (error) {
    content = [title("Something is wrong"), notice(error.message, "bad"), h("div.row", button("Try again", redraw))];
  }
  if (signal.aborted) return;
  show(content);
  if (name !== "settings") scrollTo(0, 0);
}

addEventListener("hashchange", () => redraw().then(() => scrollTo(0, 0)));
redraw();
