// What clicks and typed texts do to a field. Each action is one edit of the document.

import { own } from "./api.js";
import { editField } from "./document.js";
import { $, h, showIf, toast } from "./dom.js";
import { numberOf, textOf, valueOf } from "./element.js";
import { isUsing, useIntent } from "./live.js";
import { learn, setRule, withReading } from "./rules.js";
import { addField, marksOf, ruleOf, state, update, valuesOf } from "./state.js";

let picking = null; // {prompt, act}

// pickOnce gives the next click or Enter on the page to `act({page, place, element})`. Escape cancels.
export function pickOnce(prompt, act) {
  picking = { prompt, act };
  addEventListener("keydown", cancelPicking, true);
  showIf($("picking"), h("p", {}, prompt), h("button", { class: "quiet", onclick: stopPicking }, "Cancel"));
  $("stage").focus();
  update();
}

const cancelPicking = (event) => event.key === "Escape" && stopPicking();

function stopPicking() {
  picking = null;
  removeEventListener("keydown", cancelPicking, true);
  showIf($("picking"));
  update();
}

function pickIntent(element) {
  const { prompt, act } = picking;
  const finish = () => {
    stopPicking();
    act({ page: state.page, place: numberOf(element), element });
  };
  return { element, label: prompt, text: textOf(element), act: finish };
}

// placesOf returns the numbers of an example's or exclusion's elements on the page in view.
export function placesOf(pick) {
  if (pick.page !== state.page?.id) return [];
  return pick.place === undefined ? (own(state.page.applied?.texts, pick.text) ?? []) : [pick.place];
}

// intent says what a click on an element would do: {element, label, text, act}.
// With `keep`, a match becomes an example instead of being excluded.
export function intent(target, keep) {
  if (picking) return pickIntent(target);
  if (isUsing()) return useIntent(target);
  const { field } = state;
  const page = state.page.id;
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

const same = (a, b) => a.page === b.page && a.text === b.text && a.place === b.place;
const without = (picks, pick) => picks.filter((other) => !same(other, pick));

// teach changes what is known of a field, and learns its rule again.
export const teach = (label, field, change) =>
  editField(label, field, (draft, name, signal) => {
    change(draft.taught[name]);
    return learn(draft, name, signal);
  });

export const addExample = (pick, field = state.field) =>
  teach(`Add “${pick.text}” to ${field.name}`, field, (taught) => {
    taught.excluded = taught.excluded.filter((other) => other.text !== pick.text);
    taught.examples = [...without(taught.examples, pick), pick];
  });

export function exclude(pick) {
  const { field } = state;
  const other = valuesOf(field).find((value) => value !== pick.text);
  return teach(`Exclude “${pick.text}”`, field, (taught) => {
    taught.excluded = [...without(taught.excluded, pick), pick];
    if (taught.examples.some((example) => example.page === pick.page)) return;
    // A page teaches only through its examples, so another match stands for the right ones.
    if (!other) throw new Error("First click a value that you do want on this page.");
    taught.examples.push({ page: pick.page, text: other });
  });
}

export const forget = (field, pick) =>
  teach(`Forget “${pick.text}”`, field, (taught) => {
    taught.examples = without(taught.examples, pick);
    taught.excluded = without(taught.excluded, pick);
  });

export const moveToNewField = (field, pick) =>
  editField("Move an example to a new field", field, async (draft, from, signal) => {
    draft.taught[from].examples = without(draft.taught[from].examples, pick);
    await learn(draft, from, signal);
    draft.chosen = addField(draft, field.part);
    draft.taught[draft.chosen].examples.push(pick);
    await learn(draft, draft.chosen, signal);
  });

// learnAgain gives up any selector written by hand, in favour of the examples.
export const learnAgain = (field) => teach(`Learn ${field.name} again`, field, () => {});

export const chooseRule = (field, rule) =>
  editField(`Choose a selector for ${field.name}`, field, (draft, name) => {
    setRule(draft, name, withReading(ruleOf(draft, name), rule));
    Object.assign(draft.taught[name], { edited: true, error: "" });
  });
