// Building the interface. Strings become text nodes, never markup.

export const $ = (id) => document.getElementById(id);

// h makes an element. A property that starts with "on" is a listener, one that
// starts with "--" a style variable, and any other an attribute.
export const h = (tag, properties, ...children) => build(document.createElement(tag), properties, children);

export const svg = (tag, properties, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

function build(element, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter(Boolean);

// A control that is replaced between press and release gets no click, so what holds it is drawn afterwards.
let pressed = null;
const postponed = new Map();

function release() {
  pressed = null;
  for (const draw of postponed.values()) draw();
  postponed.clear();
}

addEventListener("mousedown", ({ target, button }) => (pressed = button ? null : target.closest?.("button, a, summary, label, [type=checkbox], [type=radio]")), true);
addEventListener("mouseup", () => setTimeout(release), true);
for (const type of ["click", "dragstart", "contextmenu"]) addEventListener(type, release, true);

const postpone = (element, draw) => element.contains(pressed) && postponed.set(element, draw);

// fill replaces an element's children, and keeps the focus on the one with the same data-key.
export function fill(element, ...children) {
  if (postpone(element, () => fill(element, ...children))) return;
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

// showIf fills an element and shows it, or hides it if there is nothing to show.
export function showIf(element, ...children) {
  if (postpone(element, () => showIf(element, ...children))) return;
  fill(element, ...children);
  element.hidden = !element.hasChildNodes();
}

export const empty = (text) => h("p", { class: "empty" }, text);

export const callout = (tone, ...children) => h("div", { class: `callout ${tone}` }, children);

const numbers = new Intl.NumberFormat("en"); // made at the start, since that takes longer than a frame
export const count = (n, noun, plural = `${noun}s`) => `${numbers.format(n)} ${n === 1 ? noun : plural}`;

let toastTimer;

export function toast(text) {
  $("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").textContent = ""), 2000 + 40 * text.length);
}
