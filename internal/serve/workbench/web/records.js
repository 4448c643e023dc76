// The table of what the recipe finds on the page in view.

import { own } from "./api.js";
import { $, callout, count, empty, fill, h } from "./dom.js";
import { reveal } from "./stage.js";
import { colours, marksOf, state, valuesOf } from "./state.js";

const shownRows = 100;
let drawn;

export function summary() {
  const extraction = state.page?.applied?.extraction;
  if (!extraction) return "";
  if (extraction.records) return count(extraction.records.length, "record");
  return count(Object.values(extraction.fields ?? {}).flat().length, "value");
}

export function renderRecords() {
  const { applied, failure } = state.page ?? {};
  if (applied && applied === drawn) return;
  drawn = applied;
  if (failure) return fill($("records"), callout("bad", failure));
  if (!applied?.extraction) return fill($("records"), empty("The values that the recipe finds will be listed here."));

  const { records, status, notices } = applied.extraction;
  const fields = state.fields.filter((field) => field.rule);
  const columns = fields.map((field) => (records ? records.map((record) => own(record, field.name)) : valuesOf(field)));
  const total = Math.max(0, ...columns.map((column) => column.length));
  const places = records ? (applied.rows ?? []) : marksOf(fields[0] ?? state.field);
  const cell = (value) => (value ? h("td", { title: value }, value) : h("td", { class: "faint" }, "—"));
  const row = (_, i) => h("tr", { onclick: () => reveal(places[i]) }, h("td", {}, String(i + 1)), columns.map((column) => cell(column[i])));
  const heading = (field) => h("th", { scope: "col", "--field": colours[field.colour] }, h("span", { class: "dot" }), field.name);
  fill($("records"),
    notices?.map((notice) => callout(status === "ok" || status === "suspect" ? "warn" : "bad", notice)),
    total === 0 ? empty("The recipe finds nothing on this page. Click a value here to teach it this page too.") : h("table", {},
      records && h("caption", {}, "One record for each ", h("code", {}, applied.recipe.rows.selector)),
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "#"), fields.map(heading))),
      h("tbody", {}, Array.from({ length: Math.min(total, shownRows) }, row))),
    total > 1 && !records && fields.length > 1 && empty("These fields share no rows on the page, so each column is a list of its own."),
    total > shownRows && empty(`${count(total - shownRows, "more row")} in the CSV.`));
}
