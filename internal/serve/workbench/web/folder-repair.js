// A proposed repair: the old and the new page side by side, the evidence, and the diff.

import { own } from "./api.js";
import { callout, count, empty, h } from "./dom.js";
import { Picture } from "./picture.js";
import { colours } from "./state.js";

const prevent = (event) => event.preventDefault();
const scrolls = { ArrowDown: [0, 0.1], ArrowUp: [0, -0.1], ArrowRight: [0.1, 0], ArrowLeft: [-0.1, 0], PageDown: [0, 0.9], PageUp: [0, -0.9] };

export function proposalView(name, proposal, accept, reject) {
  const { changes, mended, rows } = proposal;
  const doubted = changes.some((change) => change.uncorroborated);
  // The fields that change are lit, or all if none does.
  const fields = changes.length ? changes.map(({ field }) => field) : Object.keys({ ...proposal.old?.marks, ...proposal.new.marks });
  const [tone, verdict] =
    proposal.status === "healthy" ? ["good", "works on this page as it is"]
    : !mended ? ["bad", "could not be repaired"]
    : doubted ? ["warn", "uncorroborated suggestion"]
    : ["good", "repair found"];
  const keepPage = h("input", { id: "repair-fixture", type: "checkbox", checked: "" });
  return [
    h("div", { class: "line" },
      h("h3", { tabindex: -1 }, name),
      h("span", { id: "repair-verdict", class: `badge ${tone}` }, verdict),
      h("span", { class: "line actions" },
        mended && h("label", { class: "check", title: "It is stored whole, also if it is behind a login" }, keepPage, "Store the new page as a fixture"),
        h("button", { id: "repair-reject", onclick: reject }, mended ? "Reject" : "Back"),
        mended && h("button", { id: "repair-accept", class: doubted ? "" : "primary", onclick: () => accept(keepPage.checked) }, doubted ? "Accept anyway" : "Accept"))),
    h("div", { class: "sides" }, side("Old", proposal.old, fields), side("New", proposal.new, fields)),
    h("div", { class: "evidence", tabindex: 0, role: "group", "aria-label": "Values, reasons and diff" },
      h("div", {},
        proposal.problems && callout(tone, proposal.problems.map((problem) => h("p", {}, problem))),
        changes.map(changeView),
        rows && h("p", {}, "Rows: ", h("code", {}, rows.old.selector), " → ", h("code", {}, rows.new.selector)),
        proposal.notices && h("ul", { class: "reasons" }, proposal.notices.map((notice) => h("li", {}, notice)))),
      proposal.diff && h("pre", { id: "repair-diff" }, proposal.diff.split(/(?<=\n)/).slice(3).map(diffLine))),
  ];
}

const diffLine = (line) => h({ "+": "ins", "-": "del" }[line[0]] ?? "span", {}, line);

function changeView(change, i) {
  const entry = (term, ...text) => [h("dt", {}, term), h("dd", {}, text)];
  return h("section", { class: "change", "--field": colours[i % colours.length] },
    h("h4", { class: "line" }, h("span", { class: "dot" }), change.field, change.uncorroborated && h("span", { class: "badge warn" }, "uncorroborated")),
    change.followed && h("p", { class: "faint" }, "It is on a followed page, which is not shown. Repair on a saved one to see it."),
    h("dl", {},
      entry("Rule", h("code", {}, change.old.selector), " → ", h("code", {}, change.new.selector)),
      entry("Learned with", some(change.learned)),
      entry("Old rule gives", some(change.before)),
      entry("New rule gives", some(change.after)),
      entry("Because", change.reasons?.join("; "))));
}

function some(values) {
  const shown = 5;
  if (!values?.length) return "nothing";
  const quoted = values.slice(0, shown).map((value) => `“${value.length > 80 ? `${value.slice(0, 80)}…` : value}”`).join(", ");
  return values.length > shown ? `${quoted} and ${values.length - shown} more` : quoted;
}

function side(label, page, fields) {
  if (!page) return h("figure", {}, h("figcaption", {}, h("b", {}, label)), empty("The recipe has no fixture that shows the old page."));
  const layers = fields.map((field, i) => [own(page.marks, field) ?? [], `example${i % colours.length}`]);
  const numbers = layers.flatMap(([marks]) => marks);
  const keep = (event) => (prevent(event), view.focus({ focusVisible: false })); // keys must stay with the dialog
  const picture = new Picture(page, { click: prevent, auxclick: prevent, submit: prevent, mousedown: keep }, () => {
    picture.paint(layers);
    picture.elements.get(numbers[0])?.scrollIntoView({ block: "center", inline: "nearest" });
  });
  const onkeydown = (event) => {
    const [x, y] = own(scrolls, event.key) ?? [];
    if (x === undefined) return;
    prevent(event);
    picture.frame.contentWindow.scrollBy(x * picture.frame.clientWidth, y * picture.frame.clientHeight);
  };
  const view = h("div", { class: "view", tabindex: 0, role: "group", "aria-label": `${label} page. Arrow keys scroll.`, onkeydown }, picture.frame);
  return h("figure", {}, h("figcaption", {}, h("b", {}, label), ` ${count(numbers.length, "match", "matches")} in ${page.name}`), view);
}
