// Changes to the rules of a draft of the document. Each touches only the field it concerns.

import { own, post } from "./api.js";
import { withSamples } from "./samples.js";
import { pageOf, partOf, partsOf, ruleOf, state, valuesOf } from "./state.js";

// The keys of a field that the user chose, and that outlast its rule.
const settings = ["optional", "fixed", "type", "format", "join"];
// Those that say where in the page it stands.
const placing = ["page", "heading"];

const only = (rule, keys) => Object.fromEntries(Object.entries(rule ?? {}).filter(([key]) => keys.includes(key)));

export const withReading = (field, rule) => ({ ...rule, ...only(field, [...settings, ...placing]) });

export const takeOf = (rule) => (rule.attribute === "href" ? "href" : /src|image/.test(rule.attribute ?? rule.read ?? "") ? "src" : "text");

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

// removeField leaves the rows as they are, also those that the field's exclusions narrowed.
export function removeField(draft, name) {
  const { part, excluded } = draft.taught[name];
  if (excluded.length && ruleOf(draft, name)) delete rowNotes(draft, ensurePart(draft, part)).narrowed;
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

// alone returns a part as a recipe of its own, with the given fields or all.
const alone = (part, fields = Object.entries(part.fields)) => ({ version: 1, rows: part.rows, fields: Object.fromEntries(fields) });

const json = (value) => JSON.stringify(value);

const othersOf = (part, name) => Object.entries(part.fields).filter(([other]) => other !== name);

const unplaced = ({ page, heading, ...rule }) => rule;

// `draft.rows[part]` remembers how a part's rows came about: `all` is what they were before
// exclusions made them `narrowed`, and `guessed` the selector that typed fields seemed to share.
const rowNotes = (draft, part) => ((draft.rows ??= {})[`of ${part.link ?? ""}`] ??= {});

// withAllRows makes a change to a part as if nothing were excluded, and then leaves the excluded rows out again.
async function withAllRows(draft, part, signal, change) {
  const notes = rowNotes(draft, part);
  if (notes.narrowed && json(notes.narrowed) === json(part.rows)) part.rows = notes.all;
  delete notes.narrowed;
  delete notes.all;
  await change?.();
  const picksOf = (kind) => Object.keys(part.fields).flatMap((field) => draft.taught[field]?.[kind].map((pick) => ({ field, pick })) ?? []);
  const clicks = (kind, page) => picksOf(kind).filter(({ pick }) => pick.page === page.id && pick.place !== undefined && !pick.stray);
  const ids = new Set([...picksOf("excluded"), ...picksOf("examples")].map(({ pick }) => pick.page));
  const pages = [...ids].map(pageOf).filter(Boolean);
  const excluded = pages.flatMap((page) => clicks("excluded", page));
  if (!excluded.length) return [];
  const places = (kind, page) => clicks(kind, page).map(({ field, pick }) => ({ field, place: pick.place }));
  const taught = pages.map((page) => ({ source: page.source, examples: places("examples", page), excluded: places("excluded", page) }));
  const { recipe, outcomes } = await post("exclude", { recipe: alone(part), pages: taught }, signal);
  if (outcomes.includes("row")) {
    Object.assign(notes, { all: part.rows, narrowed: recipe.rows });
    Object.assign(part, { rows: recipe.rows, fields: recipe.fields });
  }
  return excluded.map(({ pick }, i) => ({ pick, outcome: outcomes[i] }));
}

// leaveOutRows brings a part's rows into step with its exclusions, and returns the `outcome` of each `pick`.
export const leaveOutRows = (draft, link, signal) => withAllRows(draft, ensurePart(draft, link), signal);

// An exclusion concerns the field's own rule if it was typed, or is no value of a row.
export const concernsRule = (pick) => pick.place === undefined || pick.stray;

export function learnRequest(doc, name) {
  const { examples = [], excluded = [], single, standard } = own(doc.taught, name) ?? {};
  const pages = [...Map.groupBy(examples, (pick) => pageOf(pick.page))].filter(([page]) => page).map(([{ source }, picks]) => ({
    source,
    examples: { [name]: picks.map((pick) => pick.text) },
    places: { [name]: picks.flatMap((pick) => pick.place ?? []) },
  }));
  return withSamples(doc, name, { pages, not: excluded.filter(concernsRule).map((pick) => pick.text), all: !single, standard_css: standard });
}

// learn finds a field's rule from its examples. Without any, it is again what it was before the first.
export async function learn(draft, name, signal) {
  const taught = draft.taught[name];
  const part = ensurePart(draft, taught.part);
  const outcomes = await withAllRows(draft, part, signal, () => {
    const { rows, render } = part;
    taught.before ??= structuredClone({ rule: own(part.fields, name), edited: taught.edited, rows, render, others: othersOf(part, name) });
    return taught.examples.length ? learnRule(draft, part, name, signal) : putBack(draft, part, name);
  });
  // An excluded element must not come back as a value.
  const back = outcomes.find(({ outcome }) => outcome === "unmarked");
  if (back) throw new Error(`That would bring back “${back.pick.text}”, which is excluded. Stop excluding it first.`);
}

function putBack(draft, part, name) {
  const taught = draft.taught[name];
  const { rule, edited, rows, render, others } = taught.before;
  const selectors = (fields) => json(fields.map(([other, { selector }]) => [other, selector]));
  if (selectors(others) === selectors(othersOf(part, name))) {
    Object.assign(part, { rows, render });
    for (const [other, was] of others) part.fields[other] = { ...unplaced(part.fields[other]), ...only(was, placing) };
  }
  setRule(draft, name, rule && { ...rule, ...only(own(part.fields, name), settings) });
  Object.assign(taught, { edited, before: undefined, finding: null, error: "", excluded: rule ? taught.excluded.filter((pick) => !concernsRule(pick)) : [] });
}

async function learnRule(draft, part, name, signal) {
  const taught = draft.taught[name];
  const old = own(part.fields, name);
  const request = learnRequest(draft, name);
  if (!request.pages.length) throw new Error(`The pages that ${name} was taught on are gone. Click a value on an open one.`);
  // A value that is meant alone is no part of any row.
  const others = othersOf(part, name).map(([other, rule]) => [other, draft.taught[other]?.single ? { ...rule, page: true } : rule]);
  const fits = part.rows && (await rowsFitPages(part, request.pages, signal));
  // Rows that no open page has are replaced. Others stay, and gain this layout.
  const stay = fits || (part.rows && state.pages.some((page) => page.part === taught.part && page.applied?.rows.length));
  const extend = others.length && !taught.single && (fits || !stay) ? alone(fits ? part : {}, others) : undefined;
  const { discovery, error = "" } = await post("learn", { ...request, extend }, signal);
  taught.error = error;
  if (!discovery) return;

  const { version, fields, rows, render, ...loading } = discovery.recipe;
  // A linked page has the list's session, and without rows its "next" leads to the next item.
  const unfit = taught.part ? ["url", "session", "parameters", "steps", !rows && "next"] : [];
  if (!others.length && !old) for (const [key, value] of Object.entries(loading)) if (!unfit.includes(key)) part[key] ??= value;
  if (render) part.render = true;
  if (extend || (!stay && !taught.single)) part.rows = rows;
  if (rows && !stay) for (const [other, rule] of others) part.fields[other] = { ...rule, ...only(fields[other], [...placing, "join"]) };
  const rule = { ...fields[name], ...only(old, settings), ...(taught.single && part.rows && { page: true }) };
  setRule(draft, name, await withOldCut(rule, taught.before.rule, request.pages, signal));
  Object.assign(taught, { finding: discovery.fields[name], edited: false });
  if (takeOf(rule) === "src") taught.take = "src"; // a picture has no text, so a click on it takes its address
  if (part.rows && !fits) await addLayouts(draft, part, rows ? request.pages : [], signal);
  if (part.rows && !extend && !taught.single) await place(part, name, request.pages[0].source, signal);
}

// addLayouts gives rows to each page that a field was taught on, but for those that are known to have them.
async function addLayouts(draft, part, known, signal) {
  for (const [name, rule] of Object.entries(part.fields)) {
    for (const { source } of learnRequest(draft, name).pages) {
      if (known.some((page) => page.source === source)) continue;
      part.rows = (await post("apply", { recipe: alone(part, [[name, rule]]), source, layout: name }, signal)).recipe.rows;
    }
  }
}

// place finds whether a field is in the rows, above some of them, or of the page.
async function place(part, name, source, signal) {
  const rule = unplaced(part.fields[name]);
  const { recipe } = await post("apply", { recipe: alone(part, [[name, rule]]), source, place: name }, signal);
  part.fields[name] = { ...rule, ...only(recipe.fields[name], placing) };
}

// rowsFitPages reports whether each of the pages has some of the rows.
async function rowsFitPages({ rows }, pages, signal) {
  for (const { source } of pages) {
    if (state.pages.find((page) => page.source === source)?.applied?.rows.length) continue;
    const recipe = { version: 1, fields: { rows: only(rows, ["selector", "within"]) } };
    if (!(await post("apply", { recipe, source }, signal)).marks.rows?.length) return false;
  }
  return true;
}

const cutting = ["after", "before", "pattern"];
const reading = [...cutting, "read", "omit", "unstruck", "cents", "attribute", "absolute"];

// withOldCut gives a mended rule the cut that it had, if that reads the same values.
async function withOldCut(rule, old, pages, signal) {
  const cut = only(old, cutting);
  if (!Object.keys(cut).length || json(cut) === json(only(rule, cutting))) return rule;
  const { after, before, pattern, ...uncut } = rule;
  const recipe = { version: 1, fields: { learned: byHand(rule), kept: { ...byHand(uncut), ...cut } } };
  for (const { source } of pages) {
    const { fields } = (await post("apply", { recipe, source }, signal)).extraction;
    if (json(fields.learned) !== json(fields.kept)) return rule;
  }
  return { ...uncut, ...cut };
}

// readAs returns a click with the value that a rule would read there, or nothing.
async function readAs(rule, pick, signal) {
  if (pick.place === undefined || !pageOf(pick.page)) return undefined;
  const request = { source: pageOf(pick.page).source, place: pick.place, rule: { selector: "*", ...only(rule, reading) } };
  const { place, text } = await post("read", request, signal);
  return text ? { ...pick, place, text } : undefined;
}

// asBefore reads a click the way of the rule that it mends, such as with its cut.
export async function asBefore(draft, name, pick, signal) {
  const { before, take } = draft.taught[name];
  const rule = before ? before.rule : ruleOf(draft, name);
  const plain = take === "src" || !Object.keys(only(rule, reading)).length;
  return (!plain && (await readAs(rule, pick, signal))) || pick;
}

// taking makes a rule read the text, or an address.
const taking = (rule, take) => ({
  ...only(rule, ["selector", "within", "column", "in", "exact", "optional", "join", ...placing]),
  ...{ href: { attribute: "href", absolute: true }, src: { read: "image", absolute: true } }[take],
});

// byHand leaves out what was remembered of the elements that a rule was learned from.
const byHand = ({ confidence, witnesses, profile, cross_check, remembered, otherwise, ...rule }) => rule;

// setTake has a field read something else of the same elements.
export async function setTake(draft, name, take, signal) {
  const taught = draft.taught[name];
  const rule = ruleOf(draft, name);
  taught.take = take;
  if (!rule || takeOf(rule) === take) return;
  const examples = taught.edited ? [] : await Promise.all(taught.examples.map((pick) => readAs(taking({}, take), pick, signal)));
  setRule(draft, name, taking(rule, take));
  const excluded = taught.excluded.filter((pick) => !concernsRule(pick));
  Object.assign(taught, { examples: examples.filter(Boolean), excluded, finding: null, edited: true, error: "" });
  if (taught.before?.rule) taught.before.rule = taking(taught.before.rule, take);
  if (taught.examples.length) await learn(draft, name, signal);
  else delete taught.before;
}

// setSelector makes a typed selector the field's rule. If it is not valid, it returns the fault and changes nothing.
export async function setSelector(draft, name, selector, { source }, signal) {
  if (!selector.trim()) return { message: "Write a selector, or click the page." };
  const taught = draft.taught[name];
  const old = ruleOf(draft, name);
  const rule = old ? { ...unplaced(byHand(old)), selector } : taking({ selector }, taught.take);
  const { errors } = await post("apply", { recipe: { version: 1, fields: { [name]: rule } }, source }, signal);
  if (own(errors, name)) return errors[name];
  setRule(draft, name, rule);
  Object.assign(taught, { edited: true, error: "", before: undefined });
  const part = ensurePart(draft, taught.part);
  await withAllRows(draft, part, signal, async () => {
    const notes = rowNotes(draft, part);
    if (part.rows && part.rows.selector !== notes.guessed) {
      await place(part, name, source, signal);
    } else if (Object.keys(part.fields).length > 1) {
      const fields = Object.entries(part.fields).map(([other, was]) => [other, draft.taught[other]?.single ? { ...was, page: true } : unplaced(was)]);
      const { recipe } = await post("apply", { recipe: alone({}, fields), source, find_rows: true }, signal);
      for (const [other] of fields) part.fields[other] = { ...unplaced(part.fields[other]), ...(recipe.rows && only(recipe.fields[other], placing)) };
      part.rows = recipe.rows;
      if (part.rows) await addLayouts(draft, part, [{ source }], signal);
      notes.guessed = part.rows?.selector;
    }
  });
  return null;
}

// setRows gives a part the rows that a person typed, or none. They replace its excluded rows too.
export async function setRows(draft, selector, { part: link, source }, signal) {
  const part = ensurePart(draft, link);
  const { errors } = selector ? await post("apply", { recipe: { version: 1, fields: { rows: { selector } } }, source }, signal) : {};
  if (errors?.rows) throw new Error(`The rows stay as they were: ${errors.rows.message}`);
  part.rows = selector ? { ...part.rows, selector } : undefined;
  for (const name of Object.keys(part.fields)) {
    const taught = draft.taught[name];
    taught.excluded = taught.excluded.filter(concernsRule);
    if (!selector || taught.single) continue;
    // These rows are the person's choice, so those that they leave out are no fault.
    delete part.fields[name].profile?.whole;
    const was = part.fields[name];
    await place(part, name, source, signal);
    // A list outside the rows is lost, which shows. As a field of the page it would repeat its first value.
    if (part.fields[name].page && valuesOf({ name }).length !== 1) part.fields[name] = was;
  }
}
