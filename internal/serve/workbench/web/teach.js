// What clicks and typed texts do to a field. Each action is one edit of the document.

import { own } from "./api.js";
import { editField } from "./document.js";
import { $, h, showIf, toast } from "./dom.js";
import { numberOf, textOf, valueOf } from "./element.js";
import { isUsing, useIntent } from "./live.js";
import { asBefore, concernsRule, learn, leaveOutRows, setRule, withReading } from "./rules.js";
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

// teach changes what is known of a field, and learns its rule again if it has examples.
export const teach = (label, field, change) =>
  editField(label, field, async (draft, name, signal) => {
    change(draft.taught[name]);
    if (draft.taught[name].examples.length) await learn(draft, name, signal);
  });

export const addExample = (clicked, field = state.field) =>
  editField(`Add “${clicked.text}” to ${field.name}`, field, async (draft, name, signal) => {
    const pick = await asBefore(draft, name, clicked, signal);
    const taught = draft.taught[name];
    taught.excluded = taught.excluded.filter((other) => !concernsRule(other) || other.text !== pick.text);
    taught.examples = [...without(taught.examples, pick), pick];
    await learn(draft, name, signal);
  });

// exclude leaves out the row of a match, for all fields. If the match is not its row's value, the field is learned again.
export function exclude(pick) {
  const { field } = state;
  const other = valuesOf(field).find((value) => value !== pick.text);
  return editField(`Exclude “${pick.text}”`, field, async (draft, name, signal) => {
    const taught = draft.taught[name];
    taught.excluded = [...without(taught.excluded, pick), pick];
    const outcomes = concernsRule(pick) ? [] : await leaveOutRows(draft, taught.part, signal);
    const outcome = outcomes.find((each) => each.pick === pick)?.outcome;
    if (outcome === "row") {
      toast(`Rows like that of “${pick.text}” are now left out. If it is a good value, click it again.`);
      return;
    }
    if (outcome === "unmarked") {
      taught.excluded.pop();
      const kept = taught.examples.length > 0 && !taught.edited;
      if (kept) taught.examples.push(pick);
      toast(`Nothing on the page sets “${pick.text}” apart from the others, so it stays${kept ? ", as an example" : ""}.`);
      return;
    }
    if (outcome) pick.stray = true;
    if (taught.examples.some((example) => example.text === pick.text)) {
      throw new Error("An example has the same text. Choose another example first.");
    }
    // A page teaches only through its examples, so another match stands for the right ones.
    if (!taught.examples.some((example) => example.page === pick.page)) {
      if (!other) throw new Error("First click a value that you do want on this page.");
      taught.examples.push({ page: pick.page, text: other, standIn: true });
    }
    await learn(draft, name, signal);
  });
}

export const forget = (field, pick) =>
  editField(`Forget “${pick.text}”`, field, (draft, name, signal) => {
    const taught = draft.taught[name];
    const ofRow = taught.excluded.some((other) => same(other, pick) && !concernsRule(other));
    taught.excluded = without(taught.excluded, pick);
    const needed = (example) => !example.standIn || taught.excluded.some((other) => other.page === example.page);
    taught.examples = without(taught.examples, pick).filter(needed);
    return ofRow ? leaveOutRows(draft, taught.part, signal) : learn(draft, name, signal);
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
