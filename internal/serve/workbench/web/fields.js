// The field editor: names, examples and the selector.

import { $, fill, h, showIf } from "./dom.js";
import { copy } from "./save.js";
import { addField, colours, onChange, recipeOf, selectorOf, state, update, valuesOf } from "./state.js";
import { reapply, relearn } from "./sync.js";
import { addExample, exclude, forget } from "./teach.js";
import { offerNewField, verdict } from "./verdict.js";

let named = null; // the field whose name is in the input

export function setUpFields() {
  $("add-field").addEventListener("click", () => {
    update({ field: addField() });
    $("field-name").focus();
    $("field-name").select();
  });
  $("remove-field").addEventListener("click", removeField);
  $("field-name").addEventListener("input", rename);
  $("field-name").addEventListener("blur", showName);
  $("field-name").addEventListener("keydown", (event) => event.key === "Enter" && $("name-error").hidden && $("example").focus());
  $("take").addEventListener("change", () => (state.field.take = $("take").value));
  $("example-form").addEventListener("submit", (event) => {
    event.preventDefault();
    useTypedText(addExample);
  });
  $("exclude").addEventListener("click", () => useTypedText(exclude));
  $("selector").addEventListener("input", () => {
    Object.assign(state.field, { draft: $("selector").value, fault: null });
    reapply();
  });
  $("copy-selector").addEventListener("click", () => copy($("selector").value, "selector"));
  for (const option of ["single", "standard"]) {
    $(option).addEventListener("change", () => {
      state[option] = $(option).checked;
      relearn();
    });
  }
  $("optional").addEventListener("change", () => {
    state.field.rule.optional = $("optional").checked;
    reapply();
  });
  onChange(render);
}

function useTypedText(use) {
  const text = $("example").value.trim();
  $("example").value = "";
  if (text) use({ page: state.page, text });
  $("example").focus();
}

function rename() {
  const name = $("field-name").value.trim();
  const taken = state.fields.some((field) => field !== state.field && field.name === name);
  const fault = taken ? "Another field has this name." : !/^\p{L}/u.test(name) && "A name starts with a letter.";
  showIf($("name-error"), fault);
  if (fault) return;
  state.field.name = name;
  state.unlearned ||= Boolean(state.learnError); // the error names the field
  reapply();
}

function showName() {
  named = state.field;
  $("field-name").value = named.name;
  $("name-error").hidden = true;
}

function removeField() {
  state.fields = state.fields.filter((field) => field !== state.field);
  state.field = state.fields.at(-1) ?? addField();
  relearn();
}

function render() {
  const { field } = state;
  fill($("field-tabs"), state.fields.map(tab));
  $("field").disabled = $("add-field").disabled = !state.page;
  $("field").style.setProperty("--field", colours[field.colour]);
  if (named !== field) showName();
  $("take").value = field.take;
  $("optional").disabled = !field.rule;
  $("optional").checked = Boolean(field.rule?.optional);
  fill($("chips"), [...field.examples, ...field.excluded].map(chip));
  showIf($("learn-error"), state.learnError && learnError(field));
  if ($("selector").value !== selectorOf(field)) $("selector").value = selectorOf(field);
  $("selector").setAttribute("aria-invalid", Boolean(field.fault));
  $("copy-selector").disabled = !selectorOf(field);
  showIf($("selector-error"), field.fault && syntaxError(field.draft, field.fault));
  fill($("verdict"), verdict(field));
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
  const remove = () => {
    forget(field, pick);
    if (document.activeElement === document.body) $("example").focus();
  };
  return h("li", { class: "chip", title: `${pick.text} (${pick.page.name})` },
    h(excluded ? "s" : "span", {}, pick.text),
    h("button", { class: "quiet", "data-key": `chip${i}`, "aria-label": `${excluded ? "Stop excluding" : "Remove"} ${pick.text}`, onclick: remove }, "×"));
}

function learnError(field) {
  return [
    h("p", {}, state.learnError),
    recipeOf() && h("p", { class: "faint" }, "The matches and downloads are still those of the last recipe that worked."),
    offerNewField(field),
  ];
}

// syntaxError marks the character at the fault's position.
function syntaxError(selector, { message, position }) {
  const [character = " ", ...rest] = selector.slice(position);
  return [selector.trim() && h("pre", {}, selector.slice(0, position), h("mark", {}, character), rest.join("")), h("p", {}, message)];
}
