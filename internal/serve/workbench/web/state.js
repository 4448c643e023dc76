// What the user has opened and chosen. The server keeps none of it.

import { own } from "./api.js";

// Red and amber are kept for exclusions and doubts.
export const colours = ["#3b76f0", "#12a065", "#b44fe0", "#0aa2c0", "#e0529c", "#7f9a10", "#a9744a", "#6f7c96"];

export const state = {
  pages: [], // answers of /ui/open, each with `applied`, the answer of /ui/apply, or its `failure`
  page: null,
  fields: [],
  field: null,
  rows: undefined, // the recipe's key of that name
  typedRows: undefined, // the same, if they were found for typed selectors
  rowsDue: false, // a selector was typed since
  learnedSettings: {}, // its other keys
  settings: {}, // those of an opened recipe, such as its steps, which learning never replaces
  saved: "", // the recipe as last downloaded
  single: false,
  standard: false,
  loading: "",
  busy: false,
  unlearned: false, // the examples have changed since the rules were learned
  learnError: "",
  problem: "",
};

const listeners = [];

export const onChange = (listener) => listeners.push(listener);

export function update(changes) {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

export function addField(name = unusedName()) {
  const unused = colours.findIndex((_, i) => !state.fields.some((field) => field.colour === i));
  state.field = {
    name,
    colour: unused < 0 ? state.fields.length % colours.length : unused,
    take: "text",
    examples: [], // {page, text, place}; a typed one has no place
    excluded: [],
    rule: null, // its entry in the recipe
    finding: null,
    edited: false,
    draft: null, // the selector as typed, which may not be valid
    fault: null, // {message, position}
  };
  state.fields.push(state.field);
  return state.field;
}

function unusedName() {
  for (let n = state.fields.length + 1; ; n++) {
    const name = n === 1 ? "value" : `field${n}`;
    if (!state.fields.some((field) => field.name === name)) return name;
  }
}

// recipeOf returns the recipe of those fields that have a rule, or null if none has.
export function recipeOf(fields = state.fields) {
  const rules = fields.filter((field) => field.rule).map((field) => [field.name, field.rule]);
  return rules.length ? { version: 1, rows: state.rows, fields: Object.fromEntries(rules) } : null;
}

// wholeRecipe also says how pages are loaded, which matters only once it is saved.
export const wholeRecipe = () => recipeOf() && { ...state.learnedSettings, ...state.settings, ...recipeOf() };

export const hasWork = () => state.fields.some((field) => field.examples.length || field.edited);

export const marksOf = (field) => own(state.page?.applied?.marks, field.name) ?? [];

export const valuesOf = (field) => own(state.page?.applied?.extraction?.fields, field.name) ?? [];

// doubtsOf returns the texts that would settle a field's ambiguity.
export function doubtsOf(field) {
  const ambiguity = field.edited ? null : field.finding?.ambiguity;
  return [...(ambiguity?.adds ?? []), ...(ambiguity?.drops ?? [])];
}

export const selectorOf = (field) =>
  field.draft ?? (field.edited ? null : field.finding?.selector) ?? field.rule?.selector ?? "";
