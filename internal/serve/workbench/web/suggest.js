// Starting from the records that a page repeats, without examples.

import { post } from "./api.js";
import { edit } from "./document.js";
import { callout, count, h } from "./dom.js";
import { lookup } from "./lookup.js";
import { setRule } from "./rules.js";
import { addField, partOf, ruleOf, state, update } from "./state.js";

const suggested = lookup();
let askedOn = null; // the page's id

export function drawSuggestions() {
  const { page } = state;
  if (state.fields.some((field) => field.rule || field.examples.length)) return null;
  const open = askedOn === page.id;
  const toggle = () => {
    askedOn = open ? null : page.id;
    update();
  };
  return [
    h("div", { class: "line" },
      h("span", { class: "faint" }, "No examples yet"),
      h("button", { id: "suggest", class: "quiet", "data-key": "suggest", "aria-expanded": open, onclick: toggle }, "Suggest records")),
    open && lists(page),
  ];
}

const addressesLast = (a, b) => /^https?:/.test(a) - /^https?:/.test(b);

function lists(page) {
  const { answer, error } = suggested(page.id, (signal) => post("suggest", { source: page.source }, signal));
  if (error) return callout("bad", error);
  if (!answer) return h("p", { class: "faint" }, "Looking for what repeats…");
  if (!answer.lists.length) return h("p", { class: "faint" }, "Nothing repeats three times on this page. Click a value that you want.");
  return answer.lists.map(({ recipe, count: records, samples }, i) =>
    h("button", { class: "choice", "data-key": `list${i}`, onclick: () => startFrom(recipe, page) },
      h("span", { class: "clipped" }, Object.keys(recipe.fields).map((name) => samples[0]?.[name]).filter(Boolean).sort(addressesLast).join(" · ")),
      h("span", { class: "faint" }, count(records, "record"))));
}

const startFrom = (recipe, page) =>
  edit("Start from suggested records", (draft) => {
    for (const [name, taught] of Object.entries(draft.taught)) {
      if (taught.part === page.part && !ruleOf(draft, name)) delete draft.taught[name];
    }
    for (const [wanted, rule] of Object.entries(recipe.fields)) {
      let name = wanted; // another part may have it
      for (let n = 2; Object.hasOwn(draft.taught, name); n++) name = `${wanted}_${n}`;
      setRule(draft, addField(draft, page.part, name), rule);
      delete draft.taught[name].take; // it follows from the rule
      draft.chosen ??= name;
    }
    const part = partOf(draft.recipe, page.part);
    part.rows = recipe.rows;
    if (recipe.render) part.render = true;
    if (!page.part) part.url ??= recipe.url;
  });
