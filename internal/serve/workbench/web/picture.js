// A captured page in a frame without scripts, and the marks drawn on it.

import { h } from "./dom.js";
import { boxesOf, numberOf } from "./element.js";
import { colours } from "./state.js";

const mark = "data-cssleuth-mark";
const style = (name, outline, tint) => `[${mark}="${name}"] {
  outline: ${outline} !important; outline-offset: 0 !important; box-shadow: inset 0 0 0 2000px ${tint} !important; }`;

const styles = [
  "* { cursor: crosshair !important; }",
  "[data-cssleuth-away] { display: none !important; }",
  "[data-cssleuth-freed], [data-cssleuth-freed] > body { overflow: visible !important; }", // A banner may stop the scrolling.
  ...colours.flatMap((colour, i) => [
    style(`match${i}`, `1.5px solid ${colour}`, `${colour}22`),
    style(`example${i}`, `3px solid ${colour}`, `${colour}44`),
  ]),
  style("doubt", "3px dashed #e09600", "#e0960033"),
  style("excluded", "2px dashed #dc3434", "#dc34341a"),
  `[${mark}="excluded"] { text-decoration: line-through #dc3434 !important; }`,
  `[data-cssleuth-cursor]:not([${mark}]) { outline: 2px solid #1a2130 !important; box-shadow: 0 0 0 4px #fffa !important; }`,
  `[data-cssleuth-cursor][${mark}] { outline-width: 4px !important; outline-offset: 2px !important; }`,
].join("\n");

export class Picture {
  elements = new Map(); // by number
  #wanted = new Map(); // marks, by element
  #marked = new Set();
  #away = [];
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

  // hide takes the numbers of all the elements that are put away.
  hide(numbers) {
    const away = numbers.flatMap((number) => this.elements.get(number) ?? []);
    for (const element of [...this.#away, ...away]) element.toggleAttribute("data-cssleuth-away", away.includes(element));
    this.#away = away;
    this.frame.contentDocument?.documentElement?.toggleAttribute("data-cssleuth-freed", away.length > 0);
  }

  // paint takes pairs of element numbers and their mark, of which later ones win.
  // Those in view come a frame before the rest, since each mark costs a layout.
  paint(layers) {
    this.#wanted = new Map();
    for (const [numbers, name] of layers) {
      const elements = numbers.flatMap((number) => this.elements.get(number) ?? []);
      for (const box of elements.flatMap(boxesOf)) this.#wanted.set(box, name);
    }
    this.#draw(this.#outdated().filter(isInView));
    requestAnimationFrame(() => setTimeout(() => this.#draw(this.#outdated())));
  }

  #outdated() {
    const elements = new Set([...this.#marked, ...this.#wanted.keys()]);
    return [...elements].filter((element) => element.getAttribute(mark) !== this.#wanted.get(element));
  }

  #draw(elements) {
    for (const element of elements) {
      if (this.#wanted.has(element)) {
        element.setAttribute(mark, this.#wanted.get(element));
        this.#marked.add(element);
      } else {
        element.removeAttribute(mark);
        this.#marked.delete(element);
      }
    }
  }
}

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < element.ownerDocument.defaultView?.innerHeight;
}
