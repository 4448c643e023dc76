// A field's type and format, and what its values are then read as.

import { own, post } from "./api.js";
import { editField } from "./document.js";
import { callout, count, h } from "./dom.js";
import { lookup } from "./lookup.js";
import { partOf, ruleOf, state, valuesOf } from "./state.js";

const marks = ["1,234.5", "1.234,5"];
const orders = ["dmy", "mdy", "ymd"];
// The types, each with formats to choose from. Others can be typed.
const formats = { number: marks, integer: marks, money: marks, date: orders, datetime: orders, time: [], boolean: ["In stock/Sold out"] };
const shownValues = 100;
const trial = lookup();
let unfolded = false;

// tryType reads a field on all the open pages of its part, since any of them may settle the format.
function tryType(doc, name, { type, format }, signal) {
  const { part } = doc.taught[name];
  const recipe = { version: 1, rows: partOf(doc.recipe, part).rows, fields: { [name]: ruleOf(doc, name) } };
  const sources = state.pages.filter((page) => page.part === part).map((page) => page.source);
  return post("type", { recipe, field: name, sources, type, format }, signal);
}

const setType = (field, type, format) =>
  editField(`Read ${field.name} as ${type || "text"}`, field, async (draft, name, signal) => {
    const rule = ruleOf(draft, name);
    const found = type && (await tryType(draft, name, { type, format }, signal));
    Object.assign(rule, { type: type || undefined, format: found.format });
  });

export function drawType() {
  const { field, doc, pages } = state;
  const { rule } = field;
  if (!rule || rule.element || rule.join) return null;
  const key = JSON.stringify([field.name, doc.yaml, pages.map((page) => page.id)]);
  const { proposed, doubt } = trial(key, (signal) => tryType(doc, field.name, rule, signal)).answer ?? {};
  const type = rule.type ?? "";
  const option = (value) => h("option", value === type ? { value, selected: "" } : { value }, value || "text");
  return [
    h("div", { class: "line" },
      h("label", { for: "type", class: "faint" }, "Type"),
      h("select", { id: "type", "data-key": "type", onchange: ({ target }) => setType(field, target.value) }, ["", ...Object.keys(formats)].map(option)),
      !type && proposed && h("button", { id: "use-type", "data-key": "type", onclick: () => setType(field, proposed) }, `Read as ${proposed}`),
      type && h("input", {
        id: "type-format", "data-key": "format", "aria-label": "Format", placeholder: "Format", list: "type-formats", autocomplete: "off", value: rule.format ?? "",
        onchange: ({ target }) => setType(field, type, target.value.trim()),
      }),
      type && h("datalist", { id: "type-formats" }, formats[type].map((value) => h("option", { value })))),
    doubt && callout("warn",
      h("p", {}, `The field ${doubt}.`),
      !rule.format && type !== "boolean" && doubt.includes("format") && h("div", { class: "line" },
        formats[type].map((format) => h("button", { "data-format": format, "data-key": "format", onclick: () => setType(field, type, format) }, format)))),
    type && typedValues(field),
  ];
}

export const written = (value) => (value === null ? "null" : typeof value === "object" ? `${value.amount} ${value.currency}`.trim() : String(value));

// typedValues shows what `extract` gives on the page in view.
function typedValues(field) {
  const texts = valuesOf(field);
  const values = own(state.page.applied?.extraction?.typed, field.name) ?? [];
  const pair = (value, i) => [texts[i], " → ", h("code", {}, written(value))];
  if (values.length < 2) return values.map((value, i) => h("p", { id: "typed" }, pair(value, i)));
  return h("details", { id: "typed", ...(unfolded && { open: "" }), ontoggle: ({ target }) => (unfolded = target.open) },
    h("summary", { "data-key": "typed" }, pair(values[0], 0), `, and ${count(values.length - 1, "more value")}`),
    h("ul", {}, values.slice(1, shownValues).map((value, i) => h("li", {}, pair(value, i + 1)))));
}
