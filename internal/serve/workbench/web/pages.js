// The open pages, and how the recipe fares on each.

import { $, fill, h, showIf, toast } from "./dom.js";
import { onChange, state, update } from "./state.js";
import { reapply } from "./sync.js";

export function setUpPages() {
  $("add-page").addEventListener("click", () => {
    $("address").focus();
    $("address").select();
    toast("Enter the address of another page of the site, or drop a saved one.");
  });
  $("dismiss").addEventListener("click", () => update({ problem: "" }));
  onChange(render);
}

let addressed = null; // the page whose address was last put in the box

function render() {
  const { page, loading, problem } = state;
  if (page && page !== addressed && document.activeElement !== $("address")) $("address").value = /^https?:/.test(page.name) ? page.name : "";
  addressed = page;
  $("problem").hidden = !problem;
  $("problem-text").textContent = problem;
  $("loading").hidden = !loading;
  $("loading-text").textContent = loading;
  $("welcome").hidden = Boolean(page);
  $("page-bar").hidden = !page;
  fill($("page-tabs"), state.pages.map(tab));
  showIf($("page-notices"), page?.notices?.map((notice) => h("li", {}, notice)));
}

function tab(page, i) {
  const status = page.failure ? "error" : page.applied?.extraction?.status;
  const tone = { ok: "good", suspect: "warn" }[status] ?? "bad";
  return h("div", { class: "page-tab" },
    h("button", { "aria-pressed": page === state.page, "data-key": `page${i}`, title: page.name, onclick: () => update({ page }) },
      page.part && h("span", { class: "page-link", title: `A page that the field ${page.part} leads to` }, `${page.part} →`),
      h("span", { class: "page-name" }, shortName(page)),
      status && h("span", { class: `badge ${tone}` }, status)),
    h("button", { class: "quiet", "aria-label": `Close ${page.name}`, "data-key": `close${i}`, onclick: () => close(page) }, "×"));
}

const partsOfName = (page) => page.name.split(/[/\\]/).filter(Boolean);

// shortName is the end of a page's name, with the last part that sets it apart from those
// that end alike, or else with its number among them.
function shortName(page) {
  const parts = partsOfName(page);
  const end = parts.at(-1) ?? page.name;
  const alike = state.pages.filter((other) => partsOfName(other).at(-1) === parts.at(-1));
  if (alike.length < 2) return end;
  const isOwn = (part, i) => alike.every((other) => other === page || partsOfName(other).at(i - parts.length) !== part);
  const own = parts.findLastIndex(isOwn);
  if (own < 0) return `${end} (${alike.indexOf(page) + 1})`;
  return [parts[own], ...(own < parts.length - 2 ? ["…"] : []), end].join("/");
}

// close keeps the rules that the page taught.
function close(page) {
  state.pages = state.pages.filter((other) => other !== page);
  if (state.page === page) state.page = state.pages.at(-1) ?? null;
  reapply();
}
