import { call, get, post, startSession } from "../api.js";
import { button, capital, fill, h, icon, notice, plural, select, title, waiting } from "../dom.js";
import { welcome } from "./welcome.js";

/** @param {Schema["ModeCard"]} mode */
function tile({ name, icon: path, tile: { text, start, feature, title: heading } }, minutes) {
  const href = `#/start/${name}`;
  if (feature) {
    return h(
      "section.card.today.stack",
      h("div.stack.tight", h("h2.idiom", feature), h("p", text)),
      h("div.row.apart", starter(start.label, start.request, "primary"), minutes),
    );
  }
  const inside = [icon(path), h("strong", heading || capital(name)), h("span.soft", text)];
  return start ? starter(inside, start.request, "card.tile") : h("a.card.tile", { href }, inside);
}

/** A button that begins a session, and says so while the tutor writes. */
export function starter(label, wanted, classes, attributes) {
  return button(label, async (control) => {
    const note = waiting("Getting ready…");
    (control.closest(".row, .tiles, .entry") ?? control).after(note);
    await startSession(typeof wanted === "function" ? wanted() : wanted).finally(() => note.remove());
  }, classes, attributes);
}

function shortcutOffer() {
  const make = async () => fill(offer, notice((await post("shortcut")).message, "good"));
  const decline = async () => {
    await call("PATCH", "settings", { body: { shortcut_offered: true } });
    offer.remove();
  };
  const offer = h(
    "section.card.stack",
    h("p", "Put Sayso on your desktop? Then tomorrow it opens with one click."),
    h("div.row", button("Yes, please", make), button("No, thanks", decline, "quiet")),
  );
  return offer;
}

/** @param {ScreenContext} context */
export async function home(context) {
  const [today, modes, settings] = await Promise.all([get("home"), get("modes"), get("settings")]);
  if (!today.profile || !context.health.ready) return welcome(context, today.profile);
  // A tab that is left open must not go on showing yesterday, or what another window has changed.
  const refresh = async () => {
    const [now, offered] = await Promise.all([get("home"), get("modes")]);
    if (!context.signal.aborted && JSON.stringify([now, offered]) !== JSON.stringify([today, modes])) context.redraw();
  };
  const check = () => document.hidden || refresh().catch(() => {});
  const timer = setInterval(check, 30_000);
  context.signal.addEventListener("abort", () => clearInterval(timer));
  for (const name of ["visibilitychange", "focus"]) addEventListener(name, check, { signal: context.signal });
  const choose = (count) => call("PATCH", "settings", { body: { daily_minutes: /** @type {5} */ (Number(count)) } }).then(context.redraw);
  const minutes = h("label.small", h("span.hidden-text", "Minutes a day"), select([5, 10, 20].map((count) => [count, `${count} minutes a day`]), settings.daily_minutes, choose));
  const shown = modes.filter((mode) => !mode.tile.is_hidden);
  return [
    h("div.row.apart", title(`Hello, ${today.profile.name}!`), h("span.chip.warn", plural(today.streak, "Streak: {count} day", "Streak: {count} days"))),
    shown.filter((mode) => mode.tile.feature).map((mode) => tile(mode, !mode.unfinished && minutes)),
    h("div.tiles", shown.filter((mode) => !mode.tile.feature).map((mode) => tile(mode))),
    h("div.row.small", shown.map((mode) => mode.tile.picker_link && h("a", { href: `#/start/${mode.name}` }, mode.tile.picker_link)), h("a", { href: "#/homework" }, "For teachers: homework")),
    today.offer_shortcut && shortcutOffer(),
  ];
}
