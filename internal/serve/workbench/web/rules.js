// Changes to the rules of a draft of the document. Each touches only the field it concerns.

import { own, post } from "./api.js";
import { pageOf, partOf, partsOf, ruleOf } from "./state.js";

// The keys of a field that the user chose, and that outlast its rule.
const settings = ["optional", "fixed", "type", "format", "join"];
// Those that say where in the page it stands.
const placing = ["page", "heading"];

const only = (rule, keys) => Object.fromEntries(Object.entries(rule ?? {}).filter(([key]) => keys.includes(key)));

export const withReading = (field, rule) => ({ ...rule, ...only(field, [...settings, ...placing]) });

export const takeOf = (rule) => (rule.attribute === "href" ? "href" : /src/.test(rule.attribute ?? "") ? "src" : "text");

// ensurePart returns the recipe for a part's pages, and adds it if there is none.
function ensurePart(draft, link) {
  draft.recipe ??= { version: 1 };
  if (!partOf(draft.recipe, link)) {
    const parent = partsOf(draft.recipe).find(({ fields }) => own(fields, link));
    if (!parent) throw new Error(`This page was reached by the field ${link}, which is gone. Undo that, or close the page.`);
    (parent.follow ??= []).push({ link });
  }
  const part = partOf(draft.recipe, link);
  part.fields ??= {};
  return part;
}

// setRule puts a field's rule in the place of its tab, or takes it out.
export function setRule(draft, name, rule) {
  if (!rule && !ruleOf(draft, name)) return;
  const part = ensurePart(draft, draft.taught[name].part);
  const order = Object.keys(draft.taught);
  const entries = Object.entries({ ...part.fields, [name]: rule }).filter((entry) => entry[1]);
  if (!own(part.fields, name)) entries.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  part.fields = Object.fromEntries(entries);
  if (!entries.length) delete part.rows;
  if (!rule && Object.keys(partOf(draft.recipe, name)?.fields ?? {}).length) {
    throw new Error(`Other fields are read from the pages that ${name} leads to. Remove those first.`);
  }
  if (!rule) part.follow = part.follow?.filter(({ link }) => link !== name);
}

export function removeField(draft, name) {
  setRule(draft, name, null);
  delete draft.taught[name];
}

export function renameField(draft, from, to) {
  if (from === to) return;
  if (own(draft.taught, to)) throw new Error(`Another field is named ${to}.`);
  const renamed = (object) => Object.fromEntries(Object.entries(object ?? {}).map(([name, value]) => [name === from ? to : name, value]));
  draft.taught = renamed(draft.taught);
  for (const taught of Object.values(draft.taught)) if (taught.part === from) taught.part = to;
  for (const part of partsOf(draft.recipe)) {
    part.fields = renamed(part.fields);
    if (part.link === from) part.link = to;
  }
}

// alone returns a part as a recipe of its own with the given fields, or nothing if there are none.
const alone = (part, fields) => (fields.length ? { version: 1, rows: part.rows, fields: Object.fromEntries(fields) } : undefined);

export function learnRequest(doc, name) {
  const { examples = [], excluded = [], single, standard } = own(doc.taught, name) ?? {};
  const pages = [...Map.groupBy(examples, (pick) => pageOf(pick.page))].filter(([page]) => page).map(([{ source }, picks]) => ({
    source,
    examples: { [name]: picks.map((pick) => pick.text) },
    places: { [name]: picks.flatMap((pick) => pick.place ?? []) },
  }));
  return { pages, not: excluded.map((pick) => pick.text), all: !single, standard_css: standard };
}

// learn finds a field's rule from its examples. Without any, it is again what it was before the first.
export async function learn(draft, name, signal) {
  const taught = draft.taught[name];
  const part = ensurePart(draft, taught.part);
  const old = own(part.fields, name);
  taught.before ??= { rule: old ?? null, edited: taught.edited };
  const request = learnRequest(draft, name);
  if (!request.pages.length) {
    setRule(draft, name, taught.before.rule);
    Object.assign(taught, { edited: taught.before.edited, before: undefined, finding: null, error: "", excluded: [] });
    return;
  }
  const extend = alone(part, Object.entries(part.fields).filter(([other]) => other !== name));
  const { discovery, error = "" } = await post("learn", { ...request, extend }, signal);
  taught.error = error;
  if (!discovery) return;
  const { version, fields, rows, ...loading } = discovery.recipe;
  // A linked page has the list's session, and without rows its "next" leads to the next item.
  const unfit = taught.part ? ["url", "session", "parameters", "steps", !rows && "next"] : [];
  if (!extend && !old) for (const [key, value] of Object.entries(loading)) if (!unfit.includes(key)) part[key] ??= value;
  if (loading.render) part.render = true;
  Object.assign(part.fields, { ...fields, [name]: old });
  if (!old) delete part.fields[name];
  part.rows = rows;
  setRule(draft, name, { ...fields[name], ...only(old, settings) });
  Object.assign(taught, { finding: discovery.fields[name], edited: false });
}

// taking makes a rule read the text, or an address.
function taking({ attribute, absolute, ...rule }, take) {
  return take === "text" ? rule : { ...only(rule, ["selector", "within", "column", "in", "exact", ...settings, ...placing]), attribute: take, absolute: true };
}

// byHand leaves out what was remembered of the elements that a rule was learned from.
const byHand = ({ confidence, witnesses, profile, cross_check, remembered, otherwise, ...rule }) => rule;

export async function setTake(draft, name, take) {
  const rule = ruleOf(draft, name);
  draft.taught[name].take = take;
  if (!rule || takeOf(rule) === take) return;
  setRule(draft, name, taking(byHand(rule), take));
  Object.assign(draft.taught[name], { examples: [], excluded: [], before: undefined, finding: null, edited: true, error: "" });
}

// setSelector makes a typed selector the field's rule. If it is not valid, it returns the fault and changes nothing.
export async function setSelector(draft, name, selector, page, signal) {
  if (!selector.trim()) return { message: "Write a selector, or click the page." };
  const taught = draft.taught[name];
  const old = ruleOf(draft, name);
  const rule = old ? { ...byHand(old), selector } : taking({ selector }, taught.take);
  const { errors } = await post("apply", { recipe: { version: 1, fields: { [name]: rule } }, source: page.source }, signal);
  if (own(errors, name)) return errors[name];
  setRule(draft, name, rule);
  Object.assign(taught, { edited: true, error: "", before: undefined });
  const part = ensurePart(draft, taught.part);
  if (!part.rows || part.rows.selector === draft.foundRows) await findRows(draft, part, page, signal);
  return null;
}

// findRows joins a part's fields into records.
async function findRows(draft, part, { source }, signal) {
  const fields = Object.entries(part.fields).map(([name, { page, heading, ...rule }]) => [name, rule]);
  if (fields.length < 2) return;
  const { recipe } = await post("apply", { recipe: alone({}, fields), source, find_rows: true }, signal);
  Object.assign(part, { rows: recipe.rows, fields: recipe.fields });
  draft.foundRows = recipe.rows?.selector;
}

export async function setRows(draft, selector, page, signal) {
  const part = ensurePart(draft, page.part);
  part.rows = selector ? { ...part.rows, selector } : undefined;
}
