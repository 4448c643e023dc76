// The tabs below the field editor. Only the one in view does any work.

import { $, fill, h } from "./dom.js";
import { renderRecords, summary } from "./records.js";
import { renderRun } from "./run.js";
import { renderCode } from "./save.js";
import { onChange, state } from "./state.js";

const panels = { records: renderRecords, run: renderRun, code: renderCode };
const names = Object.keys(panels);
let shown = names[0];

export function setUpResults() {
  for (const name of names) $(`tab-${name}`).addEventListener("click", () => show(name));
  $("result-tabs").addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    show(names.at((names.indexOf(shown) + direction) % names.length));
    $(`tab-${shown}`).focus();
  });
  onChange(() => show(shown));
}

function show(name) {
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
