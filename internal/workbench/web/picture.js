// A captured page in a frame without scripts, and the marks drawn on it.

import { h } from "./dom.js";
import { numberOf } from "./element.js";
import { colours } from "./state.js";

const mark = "data-cssleuth-mark";
const style = (names, outline, tint) =>
  `${names.map((name) => `[${mark}~="${name}"]`).join("")} { outline: ${outline} !important; outline-offset: -1px !important;
    ${tint ? `box-shadow: inset 0 0 0 2000px ${tint} !important;` : ""} }`;

const styles = [
  "* { cursor: crosshair !important; }",
  ...colours.flatMap((colour, i) => [
    style([`match${i}`], `1.5px solid ${colour}`, `${colour}22`),
    style([`example${i}`], `3px solid ${colour}`, `${colour}44`),
  ]),
  style(["doubt"], "3px dashed #e09600", "#e0960033"),
  style(["excluded"], "2px dashed #dc3434", "#dc34341a"),
  `[${mark}~="excluded"] { text-decoration: line-through #dc3434 !important; }`,
  "[data-cssleuth-cursor][data-cssleuth] { outline: 2px solid #1a2130 !important; outline-offset: 1px !important; box-shadow: 0 0 0 5px #fff9 !important; }",
].join("\n");

export class Picture {
  elements = new Map(); // by number
  #marked = new Map();
  #listeners;
  #onReady;

  // The listeners are added to the page's document, and to those of its frames.
  constructor(page, listeners, onReady) {
    this.#listeners = listeners;
    this.#onReady = onReady;
    this.frame = h("iframe", { sandbox: "allow-same-origin", title: page.name, tabindex: -1, srcdoc: page.picture });
    this.frame.addEventListener("load", () => this.#enter(this.frame.contentDocument));
  }

  #enter(doc) {
    if (!doc) return;
    for (const [type, listener] of Object.entries(this.#listeners)) doc.addEventListener(type, listener, true);
    const sheet = new doc.defaultView.CSSStyleSheet();
    sheet.replaceSync(styles);
    this.#index(doc, sheet);
    this.#onReady();
  }

  #index(root, sheet) {
    root.adoptedStyleSheets = [sheet];
    for (const element of root.querySelectorAll("[data-cssleuth]")) {
      this.elements.set(numberOf(element), element);
      if (element.shadowRoot) this.#index(element.shadowRoot, sheet);
      if (element.localName !== "iframe") continue;
      this.#enter(element.contentDocument);
      element.addEventListener("load", () => this.#enter(element.contentDocument)); // it may be lazy
    }
  }

  // paint takes a mark for each element number, and touches only what changes.
  paint(marks) {
    for (const number of this.#marked.keys()) {
      if (marks.has(number)) continue;
      this.elements.get(number).removeAttribute(mark);
      this.#marked.delete(number);
    }
    for (const [number, name] of marks) {
      if (this.#marked.get(number) === name || !this.elements.has(number)) continue;
      this.elements.get(number).setAttribute(mark, name);
      this.#marked.set(number, name);
    }
  }
}
