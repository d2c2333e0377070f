// The page in the learner's language. Screens are built in English, and their texts are exchanged in
// place, so one tap turns the whole page either way and loses nothing that is on it.

import { translator } from "./catalogue.js";

const ATTRIBUTES = ["aria-label", "title", "placeholder", "alt"];
const control = document.getElementById("language");
const originals = new WeakMap(); // for each text or attribute: its English, and what is shown for it
let [asked, own, isOwn] = [null, null, false];

/** @type {Pick<Schema["Catalogue"], "name" | "code" | "own_name" | "direction" | "sounds">} */
export let ownLanguage = { name: "english", code: "en", own_name: "English", direction: "ltr", sounds: {} };

export const isInOwnLanguage = () => isOwn;
export const say = (text) => (isOwn ? own.say(text) : text);
/** Whichever language the page is in. Null if there is no translation. */
export const inOwnWords = (text) => own?.wholly(text);
export const confirmed = (question) => confirm(say(question));

/** Right to left, a line stays so even if it begins in English, each quote keeps its order, and arrows turn. */
function marked(english) {
  const own = say(english);
  if (!isOwn || ownLanguage.direction !== "rtl") return own;
  return (own === english ? own : `\u200f${own.replace(/“[^”]*”/g, "\u2068$&\u2069")}`).replaceAll("→", "←");
}

function exchange(node) {
  const known = originals.get(node);
  const english = known?.shown === node.nodeValue ? known.english : node.nodeValue;
  const shown = marked(english);
  originals.set(node, { english, shown });
  if (node.nodeValue !== shown) node.nodeValue = shown;
}

/** An element that has a `message` is drawn from it. With `help`, only if it has a translation. */
function redraw(element) {
  const { message, help } = element.dataset;
  const text = help ? (isOwn && own.wholly(message)) || "" : marked(message);
  if (originals.get(element) === text) return;
  originals.set(element, text);
  const code = (part) => Object.assign(document.createElement("code"), { textContent: part, dir: "ltr" });
  element.replaceChildren(...text.split("`").map((part, index) => (index % 2 ? code(part) : part)).filter(Boolean));
}

function visit(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.parentElement?.closest("[translate=no], [data-message], textarea") || exchange(node);
  for (const name of ATTRIBUTES) if (node.hasAttribute?.(name)) exchange(node.getAttributeNode(name));
  return node.dataset?.message ? redraw(node) : node.childNodes.forEach(visit);
}

function turn(toOwn) {
  isOwn = toOwn && ownLanguage.code !== "en";
  Object.assign(document.documentElement, isOwn ? { lang: ownLanguage.code, dir: ownLanguage.direction } : { lang: "en", dir: "ltr" });
  Object.assign(control, { hidden: ownLanguage.code === "en", ...(isOwn ? { lang: "en", textContent: "English" } : { lang: ownLanguage.code, textContent: ownLanguage.own_name }) });
  visit(document.documentElement);
}

/** `name` is a first language, or a browser's code. A tap on the button holds until either of these changes. */
export async function speak(name, isOwnFirst) {
  if (asked === `${name} ${isOwnFirst}`) return;
  const catalogue = await (await fetch(`/language.json?${new URLSearchParams({ name: name ?? "" })}`)).json();
  [asked, ownLanguage, own] = [`${name} ${isOwnFirst}`, catalogue, translator(catalogue)];
  turn(isOwnFirst);
}

control.addEventListener("click", () => turn(!isOwn));
new MutationObserver((changes) => {
  for (const { type, target, addedNodes } of changes) (type === "childList" ? addedNodes : [target]).forEach(visit);
}).observe(document.documentElement, { subtree: true, childList: true, characterData: true, attributeFilter: ATTRIBUTES });
