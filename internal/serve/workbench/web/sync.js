// Keeping rules and matches in step with the examples. A new round aborts the last.

import { Latest, own, post } from "./api.js";
import { doubtsOf, recipeOf, state, update } from "./state.js";

const rounds = new Latest();
let round = Promise.resolve();

// settled waits until the recipe reflects all that the user has done.
export async function settled() {
  while (state.busy) await round;
}

export function relearn() {
  state.unlearned = true;
  reapply();
}

export function reapply() {
  round = run(rounds.next());
}

async function run(signal) {
  if (!recipeOf()) state.rows = undefined;
  update({ busy: true });
  try {
    if (state.unlearned) {
      await preview(signal);
      await learn(signal);
    }
    await tryDrafts(signal);
    // The page in view comes first, and does not wait for the others.
    for (const page of new Set([state.page, ...state.pages].filter(Boolean))) {
      await apply(page, signal);
      update();
    }
  } catch (error) {
    if (!signal.aborted) state.problem = error.message;
  }
  if (!signal.aborted) update({ busy: false });
}

const taughtFields = () => state.fields.filter((field) => field.examples.length && !field.edited);

export function learnRequest(taught) {
  const pages = state.pages.map((page) => trainingPage(page, taught));
  return {
    pages: pages.filter((page) => Object.keys(page.examples).length),
    field_order: taught.map((field) => field.name),
    not: taught.flatMap((field) => field.excluded.map((pick) => pick.text)),
    optional: taught.filter((field) => field.rule?.optional).map((field) => field.name),
    types: Object.fromEntries(taught.filter(({ rule }) => rule?.type).map(({ name, rule }) => [name, `${rule.type}:${rule.format ?? ""}`])),
    all: !state.single,
    standard_css: state.standard,
  };
}

function trainingPage(page, fields) {
  const examples = {};
  const places = {};
  for (const field of fields) {
    const picks = field.examples.filter((pick) => pick.page === page);
    if (!picks.length) continue;
    examples[field.name] = picks.map((pick) => pick.text);
    places[field.name] = picks.flatMap((pick) => pick.place ?? []);
  }
  return { source: page.source, examples, places };
}

// preview lights up the matches of the field being edited, ahead of learning it with the
// others, which takes longer with each. It leaves the recipe, and any error, to that.
async function preview(signal) {
  const { field, page } = state;
  if (!page?.applied?.extraction || state.fields.length < 2 || !taughtFields().includes(field)) return;
  try {
    const { discovery } = await post("learn", { ...learnRequest([field]), policy: "builtin" }, signal);
    if (!discovery) return;
    const { marks, extraction } = await post("apply", { recipe: discovery.recipe, source: page.source }, signal);
    Object.assign(page.applied.marks, marks);
    Object.assign(page.applied.extraction.fields, extraction.fields);
    update();
  } catch {
    signal.throwIfAborted();
  }
}

// learn finds the rules of the fields that have examples. The others stay as they are.
async function learn(signal) {
  const taught = taughtFields();
  const extend = recipeOf(state.fields.filter((field) => !taught.includes(field))) ?? undefined;
  let answer = {};
  try {
    if (taught.length) answer = await post("learn", { ...learnRequest(taught), extend }, signal);
  } catch (error) {
    signal.throwIfAborted();
    answer = { error: error.message };
  }
  Object.assign(state, { unlearned: false, learnError: answer.error ?? "" });
  if (!answer.discovery) return;
  const { fields, rows, ...learnedSettings } = answer.discovery.recipe;
  Object.assign(state, { rows, learnedSettings });
  for (const field of state.fields) field.rule = own(fields, field.name) ?? field.rule;
  for (const field of taught) field.finding = own(answer.discovery.fields, field.name);
}

// tryDrafts makes a typed selector the field's rule only if it is valid, so that the
// recipe can always be saved. What was remembered of the old elements goes.
async function tryDrafts(signal) {
  for (const field of state.fields) {
    if (field.draft === null || field.fault || !state.page) continue;
    if (field.edited && field.draft === field.rule.selector) continue;
    if (!field.draft.trim()) {
      field.fault = { message: "Write a selector, or click the page." };
      continue;
    }
    const { confidence, witnesses, profile, cross_check, remembered, ...rule } = { ...field.rule, selector: field.draft };
    const recipe = { version: 1, fields: { [field.name]: rule } };
    const answer = await post("apply", { recipe, source: state.page.source }, signal);
    field.fault = own(answer.errors, field.name) ?? null;
    if (field.fault) continue;
    Object.assign(field, { rule, edited: true });
    state.rowsDue = !state.rows || state.rows === state.typedRows;
  }
  if (state.rowsDue) await findRows(signal);
}

// findRows joins typed selectors into records. Rows that were learned or opened stay.
async function findRows(signal) {
  const fields = state.fields.filter((field) => field.rule);
  if (fields.length > 1) {
    const unplaced = ({ page, heading, ...rule }) => rule;
    const recipe = { version: 1, fields: Object.fromEntries(fields.map((field) => [field.name, unplaced(field.rule)])) };
    const { recipe: found } = await post("apply", { recipe, source: state.page.source, find_rows: true }, signal);
    state.rows = state.typedRows = found?.rows;
    for (const field of fields) field.rule = own(found?.fields, field.name) ?? field.rule;
  }
  state.rowsDue = false;
}

async function apply(page, signal) {
  const recipe = recipeOf();
  const typed = state.fields.flatMap((field) => [...field.examples, ...field.excluded]).filter((pick) => pick.place === undefined);
  const texts = [...state.fields.flatMap(doubtsOf), ...typed.map((pick) => pick.text)];
  try {
    const applied = recipe && (await post("apply", { recipe, source: page.source, texts }, signal));
    signal.throwIfAborted();
    Object.assign(page, { applied, failure: "" });
  } catch (error) {
    signal.throwIfAborted();
    Object.assign(page, { applied: null, failure: error.message });
  }
}
