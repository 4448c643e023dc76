// The document and its history. Edits are made one at a time, each to a copy.

import { own, post } from "./api.js";
import { $, toast } from "./dom.js";
import { takeOf } from "./rules.js";
import { addField, onChange, pageOf, partsOf, recipeOf, rememberPage, ruleOf, state, update } from "./state.js";
import { reapply, working } from "./sync.js";

const mostSteps = 100;
let past = []; // {label, doc, key, merge}: the document before a step, and the field then chosen
let future = [];
let queue = Promise.resolve();
let latest = null; // the last edit asked for: {merge, controller}

export function setUpDocument() {
  $("undo").addEventListener("click", undo);
  $("redo").addEventListener("click", redo);
  addEventListener("keydown", onKey);
  onChange(() => {
    for (const [button, steps] of [[$("undo"), past], [$("redo"), future]]) {
      button.hidden = !past.length && !future.length;
      button.disabled = !steps.length;
      button.title = [button.ariaLabel, steps.at(-1)?.label].filter(Boolean).join(": ");
    }
  });
  update();
}

function onKey(event) {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return;
  // A box with text that is not in the document keeps the browser's own undo.
  const { target } = event;
  if (target.matches?.("textarea, input:not([type=checkbox], [type=radio], #field-name, #selector, #rows)") && target.value) return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else undo();
}

const inTurn = (work) => working((queue = queue.then(work, work)));

const json = (value) => JSON.stringify(value);

// canonical is JSON in which only the order of the fields counts.
const canonical = (recipe) =>
  JSON.stringify(recipe, (key, value) =>
    key === "fields" || value?.constructor !== Object ? value : Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))));

// A change returns noEdit to have its draft dropped without a message.
export const noEdit = Symbol("no edit");

// edit makes one undoable step, and resolves to whether it was made. `change(draft, signal)`
// alters a copy of the document, and may name the field to show in `draft.chosen`. If it
// throws, nothing changes. Edits in a row with the same `merge`, such as keystrokes, are
// one step, and each aborts the one before. Without a label, it is no step of its own.
export function edit(label, change, { merge } = {}) {
  if (merge && latest?.merge === merge) latest.controller.abort();
  latest = { merge, controller: new AbortController() };
  const { signal } = latest.controller;
  const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
  return inTurn(async () => {
    try {
      signal.throwIfAborted();
      const draft = structuredClone(state.doc);
      const outcome = await Promise.race([aborted, change(draft, signal)]);
      signal.throwIfAborted();
      if (outcome === noEdit) return false;
      await write(draft, signal);
      commit(draft, label, merge);
      return true;
    } catch (error) {
      if (!signal.aborted) update({ problem: error.message });
      return false;
    }
  });
}

// editField edits one of state.fields, whatever it is called by the time of its turn:
// `change(draft, name, signal)`.
export const editField = (label, field, change, options) =>
  edit(label, (draft, signal) => {
    const name = Object.keys(draft.taught).find((other) => draft.taught[other].key === field.key);
    return change(draft, name ?? addField(draft, field.part), signal);
  }, options);

// write brings a draft's recipe and text into step. If only the text was changed, it leads.
async function write(draft, signal) {
  const { doc } = state;
  const recipe = recipeOf(draft.recipe);
  if (json(draft.recipe) === json(doc.recipe)) {
    if (draft.yaml !== doc.yaml) Object.assign(draft, await post("document", { yaml: draft.yaml }, signal));
  } else if (recipe && !draft.read) {
    // A recipe that is again what it was has again the text that it had.
    const now = canonical(recipe);
    const earlier = past.findLast((step) => step.doc.name === draft.name && canonical(recipeOf(step.doc.recipe)) === now)?.doc;
    draft.yaml = (earlier ?? (await post("document", { recipe: { version: 1, ...recipe }, yaml: draft.yaml }, signal))).yaml;
  }
  delete draft.read;
  // Each rule has a tab, whoever added it.
  for (const { link = "", fields = {} } of partsOf(draft.recipe)) {
    for (const [name, rule] of Object.entries(fields)) {
      const taught = own(draft.taught, name);
      addField(draft, link, name);
      const blank = draft.taught[name];
      draft.taught[name] = { ...blank, take: takeOf(rule), ...taught, part: link };
    }
  }
  // A finding is of the rule that it came with.
  for (const [name, taught] of Object.entries(draft.taught)) {
    const was = own(doc.taught, name);
    const replaced = was && ruleOf(doc, name)?.selector !== ruleOf(draft, name)?.selector;
    if (replaced && !taught.edited && json(was.finding) === json(taught.finding) && json(was.examples) === json(taught.examples) && was.single === taught.single) {
      taught.finding = null;
    }
  }
}

function commit({ chosen, ...doc }, label, merge) {
  if (json(doc) === json(state.doc)) return;
  if (label) {
    if (!merge || past.at(-1)?.merge !== merge) past = [...past.slice(1 - mostSteps), { doc: state.doc, key: state.field.key, merge }];
    past.at(-1).label = label;
    future = [];
  }
  show(doc, own(doc.taught, chosen)?.key ?? state.field.key);
}

function show(doc, key) {
  // The pages of a link field follow it when it is renamed.
  for (const page of state.pages.filter(({ part }) => part && !own(doc.taught, part) && doc.name === state.doc.name)) {
    const link = own(state.doc.taught, page.part);
    page.part = Object.keys(doc.taught).find((name) => doc.taught[name].key === link?.key) ?? page.part;
  }
  Object.assign(state, { doc, field: { key }, problem: "" });
  reapply();
}

function travel(from, to, verb) {
  const step = from.pop();
  if (!step) return;
  delete past.at(-1)?.merge;
  to.push({ label: step.label, doc: state.doc, key: state.field.key });
  show(step.doc, step.key);
  toast(`${verb}: ${step.label}`);
}

export const undo = () => inTurn(() => travel(past, future, "Undone"));

export const redo = () => inTurn(() => travel(future, past, "Done again"));

// openRecipe makes a recipe file the document, as a step that can be undone. `file` is where to save it.
export const openRecipe = (name, yaml, file) =>
  edit(`Open ${name}`, async (draft, signal) => {
    const { recipe } = await post("document", { yaml }, signal).catch((error) => {
      throw new Error(`Could not open ${name}: ${error.message}`);
    });
    Object.assign(draft, { recipe, yaml, name, file, taught: {}, rows: {}, read: true, chosen: Object.keys(recipe.fields)[0] });
    state.saved = yaml;
  });

// snapshot returns all the work as JSON, with the closed pages that examples stand on.
export function snapshot() {
  const { doc, pages, page, field, saved } = state;
  const stored = ({ applied, failure, ...rest }) => rest;
  const picks = Object.values(doc.taught).flatMap((taught) => [...taught.examples, ...taught.excluded]);
  const closed = [...new Set(picks.map((pick) => pageOf(pick.page)))].filter((other) => other && !pages.includes(other));
  return { version: 1, doc, past, future, saved, pages: pages.map(stored), closed: closed.map(stored), page: page?.id, key: field.key };
}

export const restore = (work) =>
  inTurn(() => {
    if (work?.version !== 1) throw new Error("The saved work is from another version of cssleuth.");
    ({ past, future } = work);
    work.closed.forEach(rememberPage);
    const page = work.pages.find(({ id }) => id === work.page) ?? work.pages.at(-1) ?? null;
    Object.assign(state, { pages: work.pages, page, saved: work.saved });
    show(work.doc, work.key);
  });
