import { call, get, post, startSession } from "../api.js";
import { button, fill, h, icon, notice, plural, title, waiting } from "../dom.js";
import { welcome } from "./welcome.js";

const inside = (name, heading, text) => [icon(name), h("strong", heading), h("span.soft", text)];
const tile = (name, heading, text) => h("a.card.tile", { href: `#/${name}` }, inside(name, heading, text));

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

export async function home(context) {
  const today = await get("home");
  if (!today.profile || !context.health.ready) return welcome(context, today.profile);
  const done = today.lesson === "done";
  const start = { new: "Start the lesson", started: "Go on with the lesson", done: "Another idiom" }[today.lesson];
  const reviewText = today.due ? `${plural(today.due, "thing")} to remember today.` : "Nothing is due today.";
  return [
    h("div.row.apart", title(`Hello, ${today.profile.name}!`), h("span.chip.warn", `Streak: ${plural(today.streak, "day")}`)),
    h(
      "section.card.today.stack",
      h("div", h("h2.label", done ? `✓ Done today, with a score of ${Math.round(today.score)}` : "Today's idiom"), h("p.idiom", today.idiom)),
      h("div.row", starter(start, { mode: "lesson", new: done }, "primary"), h("a.button.quiet", { href: "#/idioms" }, "Pick an idiom")),
    ),
    h(
      "div.tiles",
      starter(inside("review", "Review", reviewText), { mode: "review" }, "card.tile"),
      tile("talk", "Talk", "Have a real conversation."),
      tile("interview", "Interview", "Get ready for a job interview."),
      tile("read", "Read", "Practise any text you like."),
    ),
    today.offer_shortcut && shortcutOffer(),
  ];
}
