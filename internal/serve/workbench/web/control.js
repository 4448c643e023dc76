// A control for a robot: a field that asserts one element, and its locators.

import { post } from "./api.js";
import { edit, editField } from "./document.js";
import { callout, h } from "./dom.js";
import { setRule } from "./rules.js";
import { copy } from "./save.js";
import { addField, pageOf, partOf, ruleOf, state } from "./state.js";
import { pickOnce } from "./teach.js";

export function drawControlPicker() {
  const onclick = () => pickOnce("Click a button, link or form field.", addControl);
  return h("div", { class: "line" },
    h("span", { class: "faint" }, "For a robot"),
    h("button", { id: "pick-control", class: "quiet", "data-key": "pick", onclick }, "Pick a control…"));
}

const addControl = ({ page, place }) =>
  edit("Pick a control", async (draft, signal) => {
    const found = await post("control", { source: page.source, place }, signal);
    draft.chosen = addField(draft, page.part, nameFor(found.name, draft.taught));
    adopt(draft, draft.chosen, found, { page: page.id, place });
  });

const setRowText = (field, text) =>
  editField(`Change the row of ${field.name}`, field, async (draft, name, signal) => {
    const { page, place } = draft.taught[name].control;
    if (!pageOf(page)) throw new Error("The page of this control is closed. Open it, and pick the control again.");
    adopt(draft, name, await post("control", { source: pageOf(page).source, place, in: text }, signal), { page, place });
  });

function nameFor(label, taken) {
  const stem = label.toLowerCase().match(/\p{L}[\p{L}\p{N}]*/gu)?.slice(0, 3).join("_") ?? "control";
  for (let n = 1; ; n++) {
    const name = n === 1 ? stem : `${stem}_${n}`;
    if (!Object.hasOwn(taken, name)) return name;
  }
}

function adopt(draft, name, { recipe, fields }, pick) {
  const taught = draft.taught[name];
  const { selector, locators, warnings = [] } = fields.value;
  setRule(draft, name, { ...recipe.fields.value, optional: ruleOf(draft, name)?.optional });
  const [part, rule] = [partOf(draft.recipe, taught.part), ruleOf(draft, name)];
  if (part.rows) rule.page = true; // it is one for the page, not one in each record
  if (recipe.render) part.render = true;
  if (!taught.part) part.url ??= recipe.url;
  taught.control = { ...pick, rule: rule.selector, css: selector, ...locators, warnings };
}

export function drawControl() {
  const { field } = state;
  const { control, rule } = field;
  // The locators are of the control that was picked, not of a selector typed since.
  if (!control || control.rule !== rule?.selector) return null;
  const locator = (id, label) => control[id] && h("div", { class: "line locator" },
    h("span", { class: "faint" }, label),
    h("code", { id: `locator-${id}` }, control[id]),
    h("button", { "data-key": id, "aria-label": `Copy the ${label} locator`, onclick: () => copy(control[id], `${label} locator`) }, "Copy"));
  return [
    control.warnings.map((warning) => callout("warn", `${warning[0].toUpperCase()}${warning.slice(1)}.`)),
    locator("css", "CSS"), locator("xpath", "XPath"), locator("playwright", "Playwright"),
    h("div", { class: "line" },
      h("label", { for: "row-text", class: "faint" }, "In the row with"),
      h("input", {
        id: "row-text", "data-key": "in", placeholder: "A text of its row, card or dialog", autocomplete: "off", value: rule.in ?? "",
        onchange: ({ target }) => setRowText(field, target.value.trim()),
      })),
  ];
}
