// The learner's question about a sample: an open page that has no examples of the field.

import { own, post } from "./api.js";
import { editField } from "./document.js";
import { callout, count, h } from "./dom.js";
import { lookup } from "./lookup.js";
import { learn, learnRequest } from "./rules.js";
import { samplesOf } from "./samples.js";
import { pageOf, ruleOf, state, update } from "./state.js";
import { learnAgain, teach } from "./teach.js";

const mostPicks = 5; // of an answer's examples
const asked = lookup();
let shown = null; // {page, choices, places}
let pointed = null; // the choice under the mouse or the focus

// questionLayers lights the choices, if their page is in view.
export function questionLayers() {
  if (!shown || shown.page !== state.page || state.busy) return [];
  const places = (texts) => texts.flatMap((text) => own(shown.places, text) ?? []);
  return [[places(shown.choices.flat()), "doubt"], [places(shown.choices[pointed] ?? []), `example${state.field.colour}`]];
}

// ask leaves the recipe as it is, since opening a page is no edit. It costs no call of a model.
async function ask(doc, name, pages, signal) {
  const samples = pages.map(({ id, source }) => ({ ...source, name: id }));
  const { discovery } = await post("learn", { ...learnRequest(doc, name), samples, policy: "builtin" }, signal);
  const { ask: question, selector } = own(discovery?.fields, name) ?? {};
  const page = pages.find(({ id }) => id === question?.source);
  if (!page) return { selector };
  const { texts } = await post("apply", { source: page.source, texts: question.choices.flat() }, signal);
  return { page, choices: question.choices, places: texts };
}

export function drawQuestion() {
  const { field, doc } = state;
  const pages = samplesOf(doc, field.name);
  const key = JSON.stringify([field.name, field.examples, field.excluded, field.lacking, field.single, field.standard, pages.map(({ id }) => id)]);
  const open = field.finding && !field.edited && !field.error && field.examples.length > 0 && pages.length > 0;
  const found = open ? asked(key, (signal) => ask(doc, field.name, pages, signal)).answer : null;
  shown = found?.page ? found : null;
  const better = found?.selector && found.selector !== field.finding.selector && pages.some((page) => !own(page.applied?.marks, field.name)?.length);
  return [
    shown && question(field, shown),
    better && callout("warn",
      h("p", {}, "Another selector fits the other open pages better."),
      h("button", { "data-key": "again", onclick: () => learnAgain(field) }, "Learn from them too")),
    (field.lacking ?? []).map((id) => lacks(field, id)),
  ];
}

function question(field, { page, choices }) {
  const point = (i) => () => {
    if (pointed === i) return;
    pointed = i;
    queueMicrotask(update); // the event may come from drawing
  };
  const choice = (values, i) =>
    h("button", { class: "choice", "data-key": `choice${i}`, onclick: () => answer(field, page, values, choices),
      onmouseenter: point(i), onfocus: point(i), onmouseleave: point(null), onblur: point(null) },
    h("span", { class: "clipped" }, values.length ? values.slice(0, 8).join(" · ") : "The page lacks it"),
    values.length > 1 && h("span", { class: "faint" }, count(values.length, "value")));
  return callout("warn",
    h("p", {}, `Good selectors disagree on ${page.name}. Which is ${field.name} there?`),
    page === state.page
      ? choices.map(choice)
      : h("button", { id: "show-question", "data-key": "choice0", onclick: () => update({ page }) }, "Show the choices"));
}

const lacks = (field, id) =>
  h("div", { class: "line" },
    h("span", { class: "faint clipped" }, `${pageOf(id)?.name ?? "A closed page"} lacks this field`),
    h("button", { class: "quiet", "data-key": id, "aria-label": "Forget that the page lacks this field",
      onclick: () => teach("Forget an answer", field, (taught) => (taught.lacking = taught.lacking.filter((other) => other !== id))) }, "×"));

// answer turns a choice into the clicks that say the same, so that later learning keeps to it.
const answer = (field, page, values, choices) =>
  editField(`Answer for ${field.name}`, field, (draft, name, signal) => {
    const taught = draft.taught[name];
    if (!values.length) {
      taught.lacking = [...(taught.lacking ?? []), page.id];
      ruleOf(draft, name).optional = true;
      return learn(draft, name, signal);
    }
    const wanted = [...values, ...taught.examples.flatMap((pick) => [pick.text, ...(own(pageOf(pick.page)?.applied?.extraction?.fields, name) ?? [])])];
    const telling = values.filter((text) => choices.some((other) => !other.includes(text)));
    const picks = (texts) => [...new Set(texts)].map((text) => ({ page: page.id, text }));
    taught.examples.push(...picks([values[0], ...telling]).slice(0, mostPicks));
    // Examples stand for their whole list, so what the other choices add has to be ruled out.
    if (!taught.single) taught.excluded.push(...picks(choices.flat().filter((text) => !wanted.includes(text))));
    return learn(draft, name, signal);
  });
