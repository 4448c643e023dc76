// The way to a list's next page.

import { post } from "./api.js";
import { edit } from "./document.js";
import { h, toast } from "./dom.js";
import { lookup } from "./lookup.js";
import { recipeOf, state } from "./state.js";
import { pickOnce } from "./teach.js";

const evident = lookup();

const nameOf = ({ numbered, text, selector }) => (numbered ? "the page numbers" : text ? `“${text}”` : selector);

export function drawNext() {
  const { page } = state;
  if (page.part || !recipeOf()) return null;
  const { next } = state.doc.recipe;
  const offer = !next && evident(page.id, (signal) => post("next", { source: page.source }, signal)).answer?.next;
  const point = () => pickOnce("Click the link or button that leads to the next page, or a page number.", setNext);
  const remove = () => edit("Read no next page", (draft) => delete draft.recipe.next);
  return h("div", { class: "line" },
    h("span", { class: "faint" }, "Next page"),
    next && h("span", { id: "next-name", class: "clipped", title: next.selector ?? "" }, nameOf(next)),
    offer && h("button", { id: "use-next", class: "clipped", "data-key": "next", onclick: () => setNext({ page }) }, `Use ${nameOf(offer)}`),
    h("button", { id: "point-next", class: "quiet", "data-key": offer ? "point" : "next", "aria-label": "Point at the next page's control", onclick: point }, "Point at it…"),
    next && h("button", { id: "remove-next", class: "quiet", "data-key": "next", "aria-label": "Read no next page", onclick: remove }, "×"));
}

const setNext = ({ page, place }) =>
  edit("Set the next page", async (draft, signal) => {
    if (page.part) throw new Error("Point at the next page on the list's own page.");
    const { next, link, render } = await post("next", { source: page.source, place }, signal);
    draft.recipe.next = next;
    if (render) draft.recipe.render = true;
    toast(link ? `The next page is ${link}` : "That control will be clicked for each next page.");
  });
