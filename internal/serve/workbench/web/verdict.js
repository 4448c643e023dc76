// How far to trust a field's selector: confidence, reasons, doubts and alternatives.

import { callout, count, h } from "./dom.js";
import { doubtsOf, state, update } from "./state.js";
import { addExample, chooseRule, exclude, learnAgain, moveToNewField } from "./teach.js";

const promised = 0.8; // from here on, a confidence is a promise
const doubtful = 0.5;
const shownDoubts = 3;
let alternativesOpen = false;

export function verdict(field) {
  const { finding, rule } = field;
  if (!rule) return [];
  const reading = h("code", { class: "faint" }, readingOf(rule));
  if (field.edited || !finding) {
    return [
      reading.textContent && reading,
      h("p", { class: "line faint" }, field.edited ? "Chosen by hand, so it has no confidence." : "As in the recipe.",
        field.examples.length > 0 && h("button", { class: "link", onclick: () => learnAgain(field) }, "Back to the learned one")),
      alternatives(field),
    ];
  }
  return [
    reading.textContent && reading,
    confidence(finding),
    finding.confidence < doubtful && !field.error && offerNewField(field),
    ambiguity(field),
    finding.warnings?.map((warning) => callout("warn", warning)),
    h("ul", { class: "reasons" }, [...(finding.reasons ?? []), ...hintsOf(finding)].map((reason) => h("li", {}, reason))),
    alternatives(field),
  ];
}

// offerNewField helps whoever clicked a name and then a price into one field.
export const offerNewField = (field) =>
  field.examples.length > 1 && field.examples.at(-1).place !== undefined &&
  h("button", { onclick: () => moveToNewField(field, field.examples.at(-1)) }, "Move the last example to a new field");

// hintsOf leaves out the hint on an ambiguity, which comes first: the workbench asks about that itself.
const hintsOf = (finding) => (finding.hints ?? []).slice(finding.ambiguity ? 1 : 0);

// readingOf lists what a rule does besides matching, in the recipe's words.
function readingOf(rule) {
  const keys = ["within", "column", "in", "read", "omit", "unstruck", "cents", "attribute", "json", "after", "before", "pattern", "absolute"];
  return keys.filter((key) => rule[key]).map((key) => `${key}: ${rule[key]}`).join(" · ");
}

function confidence({ confidence: share, standard }) {
  const [tone, word] = share >= promised ? ["good", "High"] : share >= doubtful ? ["warn", "Medium"] : ["bad", "Low"];
  return h("div", { class: `line ${tone}` },
    h("span", { class: "badge", id: "confidence" }, `${word} confidence ${share.toFixed(2)}`),
    h("span", { class: "gauge", "--share": `${share * 100}%` }),
    !standard && h("span", { class: "badge warn" }, "not standard CSS"));
}

function ambiguity(field) {
  const rival = field.finding.ambiguity;
  if (!rival) return null;
  const doubts = doubtsOf(field);
  const page = state.pages.find((candidate) => field.examples.some((pick) => pick.page === candidate.id));
  const question = (text) => h("div", { class: "question" },
    h("span", { title: text }, `“${text}”`),
    h("button", { onclick: () => answer(addExample, page, text) }, "Wanted"),
    h("button", { onclick: () => answer(exclude, page, text) }, "Not wanted"));
  return callout("warn",
    h("p", {}, h("code", {}, rival.selector), " fits the examples too. ",
      doubts.length ? "Any element with an amber outline settles it." : "Only another page can settle it."),
    page && doubts.slice(0, shownDoubts).map(question));
}

function answer(use, page, text) {
  update({ page });
  use({ page: page.id, text });
}

function alternatives(field) {
  const rules = field.finding?.alternatives ?? [];
  if (!rules.length) return null;
  const choice = ({ standard, count: values, ...rule }, i) =>
    h("button", { class: "choice", "data-key": `choice${i}`, onclick: () => chooseRule(field, rule) },
      h("code", {}, rule.selector, " ", h("span", { class: "faint" }, readingOf(rule))),
      h("span", { class: "faint" }, count(values, "value"), !standard && ", not standard"));
  const details = h("details", { ontoggle: () => (alternativesOpen = details.open) },
    h("summary", { "data-key": "alternatives" }, count(rules.length, "alternative")), rules.map(choice));
  details.open = alternativesOpen;
  return details;
}
