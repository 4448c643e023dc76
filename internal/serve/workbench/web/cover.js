// Putting away what covers the page, such as a cookie banner. Only the picture changes.

import { $, h, toast } from "./dom.js";
import { numberOf } from "./element.js";
import { onChange, state, update } from "./state.js";
import { pickOnce } from "./teach.js";

export function setUpCovers() {
  const back = h("button", { id: "bring-back", class: "quiet", onclick: bringBack }, "Bring back");
  const choose = () => pickOnce("Click the banner to put away.", ({ element }) => putAway(element));
  $("pointer").after(back, h("button", { id: "put-away", class: "quiet", title: "Put away a banner that covers the page", onclick: choose }, "Put away…"));
  onChange(() => (back.hidden = !state.page?.away?.length));
}

// putAway hides the whole of the floating box that an element is in, or else the element.
export function putAway(element) {
  let cover = null;
  for (let box = element; box && box.localName !== "body"; box = outside(box)) {
    if (box.localName === "dialog" || /fixed|sticky/.test(getComputedStyle(box).position)) cover = box;
  }
  cover ??= element.closest("[role=dialog], [role=alertdialog]") ?? element;
  if (/^(html|body)$/.test(cover.localName)) return toast("That is the page itself.");
  state.page.away = [...(state.page.away ?? []), numberOf(cover)];
  update({});
  toast("Put away, in this picture only. The recipe still sees it.");
}

function outside(element) {
  return element.parentElement ?? element.getRootNode().host;
}

function bringBack() {
  state.page.away = [];
  update({});
  $("put-away").focus();
}
