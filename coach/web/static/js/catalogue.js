// Finds the message that a text was made from, as coach/core/translation.py does.

const PLACE = /\{(\w+)\}/g;
const KEPT_AS_THEY_ARE = new Set(["name", "path", "text", "word", "words"]); // as is any place in quotes
const EDGES = /^([^\p{L}\d]*(?:\d+[.)] |\d+ (?=[A-Z]))?)(.*?)([^\p{L}\d“”.!?…]*)$/su;
const BREAKS = [/( · )(?![^“]*”)/, /(?<=[.!?…”])(\s+)(?![a-z])(?![^“]*”)/, /(: )(?![^“]*”)/, /(, )(?![^“]*”)/];
const [FEW_LETTERS, LONGEST] = [12, 1000]; // characters

const literals = (message) => message.split(/\{\w+\}/);
const upper = (text) => text.slice(0, 1).toUpperCase() + text.slice(1);

const isKept = (name, message) => KEPT_AS_THEY_ARE.has(name) || message.includes(`“{${name}}`) || message.includes(`{${name}}”`);
const isLoose = (message) => Number([...KEPT_AS_THEY_ARE].some((name) => message.includes(`{${name}}`)));

function pattern(message) {
  const escaped = message.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
  const source = escaped.replace(PLACE, (_, name, at) => {
    const isQuoted = escaped.slice(0, at).split("“").length > escaped.slice(0, at).split("”").length;
    return `(?<${name}>${name === "count" ? "[\\d.,:]+" : isQuoted ? "[^”]+?" : "(?:“[^”]*”|(?![.!?] | · )[^“])+?"})`;
  });
  return new RegExp(`^${source}$`);
}

/** What is no message stays as it is. @param {Schema["Catalogue"]} catalogue */
export function translator({ messages: given, forms, direction }) {
  const messages = new Map(Object.entries(given));
  const templates = [...messages.keys()]
    .filter((one) => literals(one).length > 1)
    .sort((one, other) => literals(other).join("").length - literals(one).join("").length || isLoose(one) - isLoose(other))
    .map((one) => [one, literals(one).reduce((best, piece) => (piece.length > best.length ? piece : best))]);

  /** A message of few words, such as "{number} of {lines}", could also fit "a piece of cake". */
  function filled(message, values) {
    const own = (name) => (isKept(name, message) ? values[name] : say(values[name]));
    const isStray = (name) => !isKept(name, message) && own(name) === values[name] && /[A-Za-z]/.test(values[name].replace(/“[^”]*”/g, ""));
    if (literals(message).join("").length < FEW_LETTERS && Object.keys(values).some(isStray)) return null;
    const [ways, number] = [messages.get(message), /^\d+$/.test(values.count) ? Number(values.count) : 199];
    const way = ways[ways.length > 1 ? forms[number < 200 ? number : 100 + (number % 100)] : 0];
    return way.replace(PLACE, (_, name) => (direction === "rtl" ? `\u2068${own(name)}\u2069` : own(name))); // English keeps its order
  }

  function whole(text) {
    const way = [text, text.slice(0, 1).toLowerCase() + text.slice(1), upper(text)].find((one) => messages.has(one) && literals(one).length === 1);
    if (way) return /^[A-Z]/.test(text) ? upper(messages.get(way)[0]) : messages.get(way)[0];
    for (const [message, piece] of templates) {
      const match = text.includes(piece) && pattern(message).exec(text);
      const found = match && filled(message, match.groups);
      if (found) return found;
    }
    return null;
  }

  /** Every other part is a break. The longest run that is a message goes first. */
  function runs(parts) {
    if (!parts.length) return "";
    const ends = [7, 5, 3].filter((end) => end <= parts.length);
    const [end, own] = ends.map((one) => [one, whole(parts.slice(0, one).join(""))]).find(([, found]) => found) ?? [1, say(parts[0])];
    return own + (parts[end] ?? "") + runs(parts.slice(Number(end) + 1));
  }

  function say(text) {
    if (text.length > LONGEST || !/[A-Za-z]/.test(text)) return text;
    const [found, [, before, core, after]] = [whole(text), EDGES.exec(text)];
    if (found) return found;
    if (core !== text && !before.includes("“")) return before + say(core) + after;
    const parts = BREAKS.map((one) => text.split(one)).find((one) => one.length > 1);
    return parts ? runs(parts) : text;
  }

  /** For a line that may be practice: only if all of its sentences are messages. */
  function wholly(text) {
    const parts = text.length > LONGEST ? [] : text.split(/(?<=[.!?]) /);
    const at = parts.findLastIndex((_, last) => whole(parts.slice(0, last + 1).join(" "))) + 1;
    const rest = at && at < parts.length ? wholly(parts.slice(at).join(" ")) : "";
    return at && rest !== null ? `${whole(parts.slice(0, at).join(" "))} ${rest}`.trim() : null;
  }
  return { say, wholly };
}
