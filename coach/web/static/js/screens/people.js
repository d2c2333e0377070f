// Choosing who is practising in this tab.

import { post } from "../api.js";
import { button, card, field, form, h, title } from "../dom.js";
import { person } from "../identity.js";
import { forgetClips } from "../player.js";

/** @param {Schema["Profile"]} profile */
export async function becomePerson({ id, uid }) {
  await post(`profiles/${id}/choose`, undefined, { person: uid });
  person.set(uid);
  forgetClips();
}

/** @param {Partial<Schema["Details"]>} details */
export async function addPerson(details) {
  if (!details.name.trim()) throw new Error("Please write your name.");
  await becomePerson(await post("profiles", details, { person: null }));
}

/** @param {ScreenContext} context */
export function people({ everyone, profile, redraw }) {
  const goHome = async () => {
    if (location.hash.length > 2) location.hash = "#/";
    else await redraw();
  };
  const name = h("input", { maxlength: 60 });
  const add = button("Add", () => addPerson({ name: name.value }).then(goHome));
  const choices = everyone.map((one) => button(one.name, () => becomePerson(one).then(goHome), one.uid === profile?.uid ? "primary.own" : "own"));
  return [title("Who is practising?"), h("div.card.row", choices), card("Add a person", form(add, field("Name", name), h("div.row", add)))];
}
