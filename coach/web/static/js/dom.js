// Building the page. Strings only ever become text nodes, so nobody's words can become markup.

const SVG_TAGS = new Set(["svg", "path", "circle", "polyline"]);
const ICONS = {
  play: "M7 4.500v15l12-7.500z",
  mic: "M12 3a3 3 0 0 0-3 3v6a3 3 0 0 0 6 0V6a3 3 0 0 0-3-3zM5 11a7 7 0 0 0 14 0M12 18v3",
  stop: "M7 7h10v10H7z",
};

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/**
 * h("p.soft.small", {title: "x", onclick}, "text", child): the attributes may be left out.
 * The class "english" is for what is practised, and "own" for a user's words. Neither is ever translated.
 * @returns {any} an element of that tag
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (classes.includes("english")) Object.assign(element, { translate: false, lang: "en", dir: "ltr" });
  if (classes.includes("own")) element.setAttribute("translate", "no");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

/** One of ICONS, or a path of its own. */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: ICONS[name] ?? name }));

export const title = (text) => h("h1", { tabindex: -1 }, text);
export const card = (heading, ...children) => h("section.card.stack", h("h2", heading), children);
export const field = (label, control) => h("label.field", h("span", label), control);
/** A message with a number in it, whole in both of its English forms. */
export const plural = (count, one, many) => (count === 1 ? one : many).replace("{count}", count);
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** A message marks commands with backticks. language.js draws it. */
export const withCommands = (message) => h("span", { "data-message": message });

/** What stands under an English line while the page is in the learner's language. */
export const helpFor = (message) => h("p.soft.help", { "data-message": message, "data-help": "yes" });

export const notice = (message, tone = "warn") =>
  h(`p.notice.${tone}`, { role: tone === "bad" ? "alert" : "status" }, withCommands(message));

export function select(options, chosen, onchange) {
  const items = options.map(([value, text, isAName]) => h(isAName ? "option.own" : "option", { value, selected: value === chosen }, text));
  return h("select", { onchange: (event) => onchange(event.target.value) }, items);
}

export function tick(label, checked, onchange) {
  const box = h("input", { type: "checkbox", checked, onchange: () => onchange(box.checked) });
  return h("label.tick", box, label);
}

/** Says what is going on, and after a while that it is slow but still alive. */
export function waiting(text, slowText = "This is slow on some computers. Please wait.") {
  const element = h("p.waiting", { role: "status" }, text);
  setTimeout(() => element.append(` ${slowText}`), 10_000);
  return element;
}

/** Only Sayso's own errors have words for a learner. */
export function failureNotice(error) {
  const message = error.constructor === Error ? error.message : "Something went wrong. Please try again.";
  const shown = notice(message, error.code === "NOTHING_DUE" ? "good" : "bad");
  if (error.code === "CONFLICT" || error.code === "PERSON_GONE") shown.append(" ", button("Go on", () => dispatchEvent(new Event("hashchange")), "small"));
  return shown;
}

/** Runs `work`, and shows a failure just after `anchor`, in place of the last one. */
export async function reporting(anchor, work) {
  const place = anchor.closest(".row, .field, .line, .tiles, .entry") ?? anchor;
  if (place.nextElementSibling?.dataset.failure) place.nextElementSibling.remove();
  try {
    return await work();
  } catch (error) {
    if (error.name === "AbortError") return;
    const shown = failureNotice(error);
    shown.dataset.failure = "yes";
    place.after(shown);
  }
}

/** A button that does its work once, however it is clicked. */
export function button(label, work, classes = "", attributes = {}) {
  const element = h(`button.${classes}`, { type: "button", ...attributes }, label);
  element.addEventListener("click", async (event) => {
    if (event.detail > 1 || element.ariaDisabled) return;
    element.ariaDisabled = "true";
    await reporting(element, () => work(element));
    element.ariaDisabled = null;
  });
  return element;
}

export function form(submitButton, ...children) {
  const onkeydown = (event) => {
    const isText = event.target.matches("input:not([type]), textarea[data-enter-sends]");
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !isText) return;
    event.preventDefault();
    submitButton.click();
  };
  return h("div.stack", { onkeydown }, children);
}

export function offerFile(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
