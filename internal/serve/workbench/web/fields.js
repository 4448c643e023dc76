// The field editor: names, examples and the selector.

import { edit, editField, noEdit } from "./document.js";
import { $, fill, h, showIf } from "./dom.js";
import { removeField, renameField, setRows, setSelector, setTake } from "./rules.js";
import { copy } from "./save.js";
import { addField, colours, onChange, pageOf, partOf, ruleOf, selectorOf, state, update, valuesOf } from "./state.js";
import { addExample, exclude, forget, teach } from "./teach.js";
import { offerNewField, verdict } from "./verdict.js";

// What is in the selector box, while it is not the field's rule: {key, text, fault, over}.
// A faulty text stays only as long as the document that it was typed over.
let typed = null;
let shownKey; // of the field that the controls show

export function setUpFields() {
  $("add-field").addEventListener("click", async () => {
    const { part } = state.field;
    await editField("Add a field", state.field, (draft) => (draft.chosen = addField(draft, part)));
    $("field-name").focus();
    $("field-name").select();
  });
  $("remove-field").addEventListener("click", () => {
    editField(`Remove ${state.field.name}`, state.field, removeField);
  });
  $("field-name").addEventListener("input", rename);
  $("field-name").addEventListener("blur", () => {
    $("name-error").hidden = true;
    update();
  });
  $("field-name").addEventListener("keydown", (event) => event.key === "Enter" && $("name-error").hidden && $("example").focus());
  $("take").addEventListener("change", () => {
    const take = $("take").value;
    editField(`Change what ${state.field.name} takes`, state.field, (draft, name, signal) => setTake(draft, name, take, signal));
  });
  $("example-form").addEventListener("submit", (event) => {
    event.preventDefault();
    useTypedText(addExample);
  });
  $("exclude").addEventListener("click", () => useTypedText(exclude));
  $("selector").addEventListener("input", typeSelector);
  $("copy-selector").addEventListener("click", () => copy($("selector").value, "selector"));
  for (const option of ["single", "standard"]) {
    $(option).addEventListener("change", () => {
      const { checked, labels } = $(option);
      teach(`Change “${labels[0].textContent}”`, state.field, (taught) => (taught[option] = checked));
    });
  }
  $("optional").addEventListener("change", () => {
    const { checked } = $("optional");
    editField("Change “Optional”", state.field, (draft, name) => (ruleOf(draft, name).optional = checked));
  });
  $("rows-form").addEventListener("submit", (event) => event.preventDefault());
  $("rows").addEventListener("change", typeRows);
  onChange(render);
}

function useTypedText(use) {
  const text = $("example").value.trim();
  $("example").value = "";
  if (text) use({ page: state.page.id, text });
  $("example").focus();
}

function typeSelector() {
  const { field, page } = state;
  const mine = (typed = { key: field.key, text: $("selector").value, fault: null });
  const change = async (draft, name, signal) => {
    mine.fault = await setSelector(draft, name, mine.text, page, signal);
    mine.over = mine.fault && state.doc;
    return mine.fault && noEdit;
  };
  editField(`Type a selector for ${field.name}`, field, change, { merge: `selector ${field.key}` });
}

function typeRows() {
  const [{ page }, selector] = [state, $("rows").value.trim()];
  edit("Change the rows", (draft, signal) => setRows(draft, selector, page, signal));
}

function rename() {
  const [{ key, name: old }, name] = [state.field, $("field-name").value.trim()];
  const taken = name !== old && Object.hasOwn(state.doc.taught, name);
  const fault = taken ? "Another field has this name." : !/^\p{L}/u.test(name) && "A name starts with a letter.";
  showIf($("name-error"), fault);
  if (!fault) editField(`Rename to ${name}`, state.field, (draft, from) => renameField(draft, from, name), { merge: `name ${key}` });
}

// showValue leaves a box alone while it is being typed in, unless the document went another way.
function showValue(input, value) {
  if (input.dataset.shown === value && input === document.activeElement) return;
  input.dataset.shown = value;
  if (input.value.trim() !== value) input.value = value;
}

function render() {
  const { field, busy } = state;
  fill($("field-tabs"), state.fields.map(tab));
  $("field").disabled = $("add-field").disabled = !state.page;
  $("field").style.setProperty("--field", colours[field.colour]);
  fill($("chips"), [...field.examples, ...field.excluded].map(chip));
  showIf($("learn-error"), field.error && learnError(field));
  fill($("verdict"), verdict(field));
  if (typed && (typed.key !== field.key || (!busy && typed.over !== state.doc))) typed = null;
  const selector = typed?.text ?? selectorOf(field);
  if ($("selector").value !== selector) $("selector").value = selector;
  $("selector").setAttribute("aria-invalid", Boolean(typed?.fault));
  $("copy-selector").disabled = !selector;
  showIf($("selector-error"), typed?.fault && syntaxError(typed.text, typed.fault));
  // Until an edit is done, the controls are ahead of the document.
  if (busy && shownKey === field.key) return;
  shownKey = field.key;
  showValue($("field-name"), field.name);
  $("take").value = field.take;
  $("single").disabled = $("standard").disabled = Boolean(field.rule) && !field.examples.length; // they guide learning
  $("single").checked = field.single;
  $("standard").checked = field.standard;
  $("optional").disabled = !field.rule;
  $("optional").checked = Boolean(field.rule?.optional);
  const rows = partOf(state.doc.recipe, field.part)?.rows;
  $("rows-form").hidden = !state.page || (!rows && state.fields.filter((other) => other.rule).length < 2);
  showValue($("rows"), rows?.selector ?? "");
}

function tab(field, i) {
  const properties = { class: "field-tab", "--field": colours[field.colour], "aria-pressed": field === state.field, "data-key": `field${i}` };
  return h("button", { ...properties, onclick: () => update({ field }) },
    h("span", { class: "dot" }), field.name,
    field.rule && state.page?.applied && h("span", { class: "faint" }, String(valuesOf(field).length)));
}

function chip(pick, i) {
  const { field } = state;
  const excluded = field.excluded.includes(pick);
  const remove = async () => {
    await forget(field, pick);
    if (document.activeElement === document.body) $("example").focus();
  };
  return h("li", { class: "chip", title: `${pick.text} (${pageOf(pick.page)?.name ?? "a closed page"})` },
    h(excluded ? "s" : "span", {}, pick.text),
    h("button", { class: "quiet", "data-key": `chip${i}`, "aria-label": `${excluded ? "Stop excluding" : "Remove"} ${pick.text}`, onclick: remove }, "×"));
}

function learnError(field) {
  return [
    h("p", {}, field.error),
    field.rule && h("p", { class: "faint" }, "The matches and downloads are still those of the last recipe that worked."),
    offerNewField(field),
  ];
}

// syntaxError marks the character at the fault's position.
function syntaxError(selector, { message, position }) {
  const [character = " ", ...rest] = selector.slice(position);
  return [selector.trim() && h("pre", {}, selector.slice(0, position), h("mark", {}, character), rest.join("")), h("p", {}, message)];
}
