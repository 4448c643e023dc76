// The table of what the recipe finds on the page in view.

import { own } from "./api.js";
import { editField } from "./document.js";
import { $, callout, count, empty, fill, h } from "./dom.js";
import { setSelector } from "./rules.js";
import { reveal } from "./stage.js";
import { colours, marksOf, state, valuesOf } from "./state.js";
import { written } from "./types.js";

const shownRows = 100;
const shownStrays = 3;
let drawn;

export function summary() {
  const extraction = state.page?.applied?.extraction;
  if (!extraction) return "";
  if (extraction.records) return count(extraction.records.length, "record");
  return count(Object.values(extraction.fields ?? {}).flat().length, "value");
}

// cell shows a value as the CSV has it, and marks a text that is not of its field's type.
function cell({ rule: { type } }, text, value) {
  if (!text) return h("td", { class: "faint" }, "—");
  if (!type || value === undefined) return h("td", { title: text }, text);
  return h("td", { title: text }, value === null ? [h("span", { class: "badge warn" }, `no ${type}`), " ", text] : written(value));
}

function strayWarning(field, strays) {
  if (!strays) return null;
  const { values, selector } = strays;
  const { page } = state;
  const narrow = () => editField(`Keep ${field.name} to its list`, field, async (draft, name, signal) => {
    const fault = await setSelector(draft, name, selector, page, signal);
    if (fault) throw new Error(fault.message);
  });
  const quoted = values.slice(0, shownStrays).map((value) => `“${value.slice(0, 60)}”`).join(", ");
  return callout("warn",
    h("p", {}, `The selector of ${field.name} also takes ${count(values.length, "value")} from outside the list: ${quoted}${values.length > shownStrays ? "…" : "."}`),
    selector && h("button", { class: "narrow", onclick: narrow }, "Keep to the list: ", h("code", {}, selector)));
}

// lossWarning tells of the values that no record has, since a row gives only its first.
function lossWarning({ name, rule }, records) {
  if (!records || rule.join || rule.page || rule.heading) return null;
  const [found, kept] = [valuesOf({ name }).length, records.filter((record) => own(record, name) !== null).length];
  return found > kept && callout("warn", `${name} has ${count(found, "value")} in ${count(kept, "row")}, and a record takes only its row's first. Narrow the rows, or the selector.`);
}

export function renderRecords() {
  const { applied, failure } = state.page ?? {};
  if (applied && applied === drawn) return;
  drawn = applied;
  if (failure) return fill($("records"), callout("bad", failure));
  if (!applied?.extraction) return fill($("records"), empty("The values that the recipe finds will be listed here."));

  const { records, typed, typed_records: typedRecords, status, notices } = applied.extraction;
  const fields = state.fields.filter((field) => field.rule);
  const columns = fields.map((field) => (records ? records.map((record) => own(record, field.name)) : valuesOf(field)));
  const total = Math.max(0, ...columns.map((column) => column.length));
  const places = records ? (applied.rows ?? []) : marksOf(fields[0] ?? state.field);
  const typedAt = ({ name }, i) => (records ? own(typedRecords?.[i], name) : own(typed, name)?.[i]);
  const cells = (i) => fields.map((field, column) => cell(field, columns[column][i], typedAt(field, i)));
  const row = (_, i) => h("tr", { onclick: () => reveal(places[i]) }, h("td", {}, String(i + 1)), cells(i));
  const heading = (field) => h("th", { scope: "col", "--field": colours[field.colour] }, h("span", { class: "dot" }), field.name);
  fill($("records"),
    notices?.map((notice) => callout(status === "ok" || status === "suspect" ? "warn" : "bad", notice)),
    fields.map((field) => field.edited && strayWarning(field, own(applied.strays, field.name))),
    fields.map((field) => lossWarning(field, records)),
    total === 0 ? empty("The recipe finds nothing on this page. Click a value here to teach it this page too.") : h("table", {},
      records && h("caption", {}, "One record for each ", h("code", {}, applied.recipe.rows.selector)),
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "#"), fields.map(heading))),
      h("tbody", {}, Array.from({ length: Math.min(total, shownRows) }, row))),
    total > 1 && !records && fields.length > 1 && empty("These fields share no rows on the page, so each column is a list of its own."),
    total > shownRows && empty(`${count(total - shownRows, "more row")} in the CSV.`));
}
