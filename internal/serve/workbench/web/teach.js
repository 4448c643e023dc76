// What clicks and typed texts do to a field's examples.

import { own } from "./api.js";
import { toast } from "./dom.js";
import { numberOf, textOf, valueOf } from "./element.js";
import { addField, marksOf, state, valuesOf } from "./state.js";
import { relearn } from "./sync.js";

// placesOf returns the numbers of an example's or exclusion's elements on the page in view.
export function placesOf(pick) {
  if (pick.page !== state.page) return [];
  return pick.place === undefined ? (own(state.page.applied?.texts, pick.text) ?? []) : [pick.place];
}

// intent says what a click on an element would do: {element, label, text, act}.
// With `keep`, a match becomes an example instead of being excluded.
export function intent(target, keep) {
  const { field, page } = state;
  const marks = marksOf(field);
  for (let element = target; element; element = element.parentElement) {
    const place = numberOf(element);
    const isHere = (pick) => placesOf(pick).includes(place);
    const known = field.examples.find(isHere) ?? field.excluded.find(isHere);
    if (known) {
      const label = field.examples.includes(known) ? "Remove the example" : "Stop excluding";
      return { element, label, text: known.text, act: () => forget(field, known) };
    }
    const index = marks.indexOf(place);
    if (index < 0) continue;
    const values = valuesOf(field);
    const text = values.length === marks.length ? values[index] : textOf(element);
    // The same value can be clicked on a match, or on a link or the like inside it.
    const inner = field.examples.find((pick) => pick.text === text && placesOf(pick).some((number) => holds(element, number)));
    if (inner) return { element, label: "Remove the example", text, act: () => forget(field, inner) };
    return keep
      ? { element, label: "Keep as an example", text, act: () => addExample({ page, text, place }) }
      : { element, label: "Exclude", text, act: () => exclude({ page, text, place }) };
  }
  const { element, text } = valueOf(target, field.take);
  if (!text) return { element, label: "Nothing to take here", text, act: () => toast(lacks[field.take]) };
  return { element, label: `Add to ${field.name}`, text, act: () => addExample({ page, text, place: numberOf(element) }) };
}

const holds = (element, number) => element.querySelector(`[data-cssleuth="${number}"]`) !== null;

const lacks = { text: "That element has no text.", href: "That is not a link.", src: "That is not an image." };

export function addExample(pick, field = state.field) {
  field.excluded = field.excluded.filter((other) => other.text !== pick.text);
  const repeated = field.examples.some((other) => other.page === pick.page && other.text === pick.text && other.place === pick.place);
  if (!repeated) field.examples.push(pick);
  learnAgain(field);
}

export function exclude(pick) {
  const { field, page } = state;
  if (field.examples.some((example) => example.text === pick.text)) {
    toast("An example has the same text, and exclusions go by text. Choose another example first.");
    return;
  }
  // A page teaches only through its examples, so another match stands for the right ones.
  if (!field.examples.some((example) => example.page === page)) {
    const text = valuesOf(field).find((value) => value !== pick.text);
    if (!text) {
      toast("First click a value that you do want on this page.");
      return;
    }
    field.examples.push({ page, text });
  }
  if (!field.excluded.some((other) => other.text === pick.text)) field.excluded.push(pick);
  learnAgain(field);
}

export function forget(field, pick) {
  field.examples = field.examples.filter((other) => other !== pick);
  field.excluded = field.excluded.filter((other) => other !== pick);
  if (!field.examples.length) Object.assign(field, { rule: null, finding: null });
  learnAgain(field);
}

export function moveToNewField(field, pick) {
  field.examples = field.examples.filter((other) => other !== pick);
  addExample(pick, addField());
}

// learnAgain gives up any selector written by hand, in favour of the examples.
export function learnAgain(field) {
  Object.assign(field, { edited: false, draft: null, fault: null });
  relearn();
}
