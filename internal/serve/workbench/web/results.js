// The tabs below the field editor. Only the one in view does any work.

import { $, fill, h } from "./dom.js";
import { renderRecords, summary } from "./records.js";
import { renderRun } from "./run.js";
import { renderCode } from "./save.js";
import { onChange, state } from "./state.js";

const panels = { records: renderRecords, run: renderRun, code: renderCode };
const names = Object.keys(panels);
let shown = names[0];

// addResultTab adds a tab and returns its panel. `draw(panel)` is called at each change while it is in view.
export function addResultTab(id, label, draw) {
  const panel = h("div", { id, role: "tabpanel", "aria-labelledby": `tab-${id}`, tabindex: 0, hidden: "" });
  const properties = { id: `tab-${id}`, role: "tab", "aria-controls": id, "aria-selected": false, tabindex: -1 };
  $("result-tabs").append(h("button", { ...properties, onclick: () => show(id) }, label));
  $("records").parentElement.append(panel);
  panels[id] = () => draw(panel);
  names.push(id);
  return panel;
}

export function setUpResults() {
  for (const name of ["records", "run", "code"]) $(`tab-${name}`).addEventListener("click", () => show(name));
  $("result-tabs").addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    show(names.at((names.indexOf(shown) + direction) % names.length));
    $(`tab-${shown}`).focus();
  });
  onChange(() => show(shown));
}

export function show(name) {
  shown = name;
  for (const other of names) {
    $(other).hidden = other !== name;
    $(`tab-${other}`).setAttribute("aria-selected", other === name);
    $(`tab-${other}`).tabIndex = other === name ? 0 : -1;
  }
  $("panel").setAttribute("aria-busy", state.busy);
  fill($("summary"), state.busy ? [h("span", { class: "spinner" }), "Working…"] : summary());
  panels[name]();
}
