// What the user has opened and made, and ways to read it. Only document.js replaces `doc`.

import { own } from "./api.js";

// Red and amber are kept for exclusions and doubts.
export const colours = ["#3b76f0", "#12a065", "#b44fe0", "#0aa2c0", "#e0529c", "#7f9a10", "#a9744a", "#6f7c96"];

export const state = {
  doc: {
    recipe: null, // it may lack fields so far: recipeOf gives what can be run
    yaml: "",
    name: "",
    taught: {}, // by field, in the order of the tabs: see addField
  },
  pages: [], // answers of /ui/open, each with `id`, `part`, and `applied`, the answer of /ui/apply, or its `failure`
  page: null,
  fields: [], // those of the page's part, to read only: what was taught, with `name` and `rule`
  field: null,
  saved: "", // the recipe's text as last opened or downloaded
  loading: "",
  busy: false,
  problem: "",
};

const listeners = [];
const seenPages = new Map();

export const onChange = (listener) => listeners.push(listener);

export function update(changes) {
  Object.assign(state, changes);
  for (const page of state.pages) seenPages.set(page.id, page);
  listFields();
  for (const listener of listeners) listener();
}

// pageOf finds closed pages too, since their examples still count.
export const pageOf = (id) => seenPages.get(id);

export const rememberPage = (page) => seenPages.set(page.id, page);

// listFields gives a part without fields a blank one, which its first edit adds to the document.
function listFields() {
  const part = state.page?.part ?? "";
  const doc = { ...state.doc, taught: { ...state.doc.taught } };
  if (!Object.values(doc.taught).some((taught) => taught.part === part)) addField(doc, part);
  state.fields = Object.entries(doc.taught)
    .filter(([, taught]) => taught.part === part)
    .map(([name, taught]) => ({ ...taught, name, rule: ruleOf(doc, name) ?? null }));
  state.field = state.fields.find((field) => field.key === state.field?.key) ?? state.fields.at(-1);
}

// addField adds a field without a rule to a document, and returns its name.
export function addField(doc, part = "", name = unusedName(doc)) {
  const others = Object.values(doc.taught);
  const unused = colours.findIndex((_, i) => !others.some((taught) => taught.colour === i));
  doc.taught[name] = {
    key: Math.max(0, ...others.map((taught) => taught.key ?? 0)) + 1, // it outlasts a rename
    part,
    colour: unused < 0 ? others.length % colours.length : unused,
    take: "text",
    single: false,
    standard: false,
    examples: [], // {page, text, place}, with the page's id; a typed one has no place
    excluded: [],
    finding: null,
    edited: false, // its selector was typed or chosen
    error: "", // why its examples give no rule
  };
  return name;
}

function unusedName(doc) {
  for (let n = Object.keys(doc.taught).length + 1; ; n++) {
    const name = n === 1 ? "value" : `field${n}`;
    if (!Object.hasOwn(doc.taught, name)) return name;
  }
}

// partsOf lists a recipe and those that it follows, at any depth. Each of these has its `link`.
export const partsOf = (recipe) => (recipe ? [recipe, ...(recipe.follow ?? []).flatMap(partsOf)] : []);

export const partOf = (recipe, part) => partsOf(recipe).find(({ link = "" }) => link === part);

export const ruleOf = (doc, name) => partsOf(doc.recipe).map(({ fields }) => own(fields, name)).find(Boolean);

// recipeOf returns the recipe without the parts that have no field yet, or null if that is all of it.
export function recipeOf(recipe = state.doc.recipe) {
  if (!Object.keys(recipe?.fields ?? {}).length) return null;
  const follow = (recipe.follow ?? []).flatMap((part) => recipeOf(part) ?? []);
  return { ...recipe, follow: follow.length ? follow : undefined };
}

export const marksOf = (field) => own(state.page?.applied?.marks, field.name) ?? [];

export const valuesOf = (field) => own(state.page?.applied?.extraction?.fields, field.name) ?? [];

// doubtsOf returns the texts that would settle a field's ambiguity.
export function doubtsOf(field) {
  const ambiguity = field.edited ? null : field.finding?.ambiguity;
  return [...(ambiguity?.adds ?? []), ...(ambiguity?.drops ?? [])];
}

export const selectorOf = (field) => field.rule?.selector ?? "";
