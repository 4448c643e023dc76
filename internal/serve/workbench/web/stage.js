// Pointing at the page in view, by mouse and by keyboard.

import { own } from "./api.js";
import { putAway } from "./cover.js";
import { $, fill, h } from "./dom.js";
import { describe, isStop, seenAt } from "./element.js";
import { isUsing } from "./live.js";
import { dropListeners } from "./open.js";
import { Picture } from "./picture.js";
import { questionLayers } from "./question.js";
import { doubtsOf, marksOf, onChange, state } from "./state.js";
import { intent, placesOf } from "./teach.js";

const desktopWidth = 1280; // that of the browser which captures pages
const mouseHint = "Click a value to add it, or a match to exclude it. Shift-click keeps a match.";
const useHint = "Click a control to use it on the real site. Escape goes back to picking values.";
const pickHint = "Click the element, or reach it with ↑ ↓ and press Enter. Escape cancels.";
const keyHint = "↑ ↓ move, ← → go out and in, Enter picks, Shift+Enter keeps a match.";
const pictures = new Map(); // by page
const places = new WeakMap(); // by page: the element that the keys go on from
let cursor = null;
let outlined = null;

function targetOf(event) {
  const target = event.composedPath().find((node) => node.hasAttribute?.("data-cssleuth"));
  return target && state.field.take !== "href" ? seenAt(target, event.clientX, event.clientY) : target;
}

const prevent = (event) => event.preventDefault();

const listeners = {
  ...dropListeners,
  mousemove(event) {
    const target = targetOf(event);
    if (target !== cursor) point(target, event.shiftKey);
  },
  submit: prevent,
  auxclick: prevent,
  mousedown(event) {
    event.preventDefault();
    $("stage").focus({ focusVisible: false });
  },
  click(event) {
    event.preventDefault();
    cursor = targetOf(event);
    if (!cursor) return;
    places.set(state.page, cursor);
    intent(cursor, event.shiftKey).act();
  },
};

export function setUpStage() {
  $("stage").addEventListener("keydown", onKey);
  $("stage").addEventListener("mouseleave", () => point($("stage").matches(":focus-visible") ? place() : null));
  $("stage").addEventListener("focus", () => point(cursor ?? place()));
  $("stage").addEventListener("blur", () => point(null));
  $("desktop").addEventListener("change", zoom);
  new ResizeObserver(zoom).observe($("stage"));
  onChange(render);
}

const place = () => places.get(state.page);

// reveal scrolls to an element and outlines it.
export function reveal(number) {
  moveTo(pictures.get(state.page)?.elements.get(number));
}

function zoom() {
  $("stage").style.setProperty("--zoom", $("desktop").checked ? Math.min(1, $("stage").clientWidth / desktopWidth) : 1);
}

function render() {
  const { page } = state;
  if (page && !pictures.has(page)) {
    pictures.set(page, new Picture(page, listeners, render));
    $("stage").append(pictures.get(page).frame);
  }
  for (const [other, picture] of pictures) {
    if (other !== page && !picture.frame.hidden) cursor = null;
    picture.frame.hidden = other !== page;
    if (state.pages.includes(other)) continue;
    picture.frame.remove();
    pictures.delete(other);
  }
  $("stage").hidden = $("stage-bar").hidden = !page;
  pictures.get(page)?.hide(page.away ?? []);
  pictures.get(page)?.paint([...layers(), ...questionLayers()]);
  point(cursor);
}

// layers has the field being edited last, so that its marks are on top.
function layers() {
  const others = state.fields.filter((field) => field !== state.field);
  return [...others, state.field].flatMap((field) => {
    const doubts = field === state.field ? doubtsOf(field) : [];
    const numbers = (picks) => (field.edited ? [] : picks.flatMap(placesOf));
    return [
      [marksOf(field), `match${field.colour}`],
      [doubts.flatMap((text) => own(state.page.applied?.texts, text) ?? []), "doubt"],
      [numbers(field.excluded), "excluded"],
      [numbers(field.examples), `example${field.colour}`],
    ];
  });
}

function point(element, keep) {
  cursor = element;
  const next = element && state.page ? intent(element, keep) : null;
  if (outlined !== next?.element) {
    outlined?.removeAttribute("data-cssleuth-cursor");
    outlined = next?.element;
    outlined?.setAttribute("data-cssleuth-cursor", "");
  }
  if (next) fill($("pointer"), h("code", {}, describe(outlined)), h("b", {}, next.label), next.text && ` “${next.text.slice(0, 160)}”`);
  else fill($("pointer"), hint());
}

function hint() {
  if (!$("picking").hidden) return pickHint;
  if (isUsing()) return useHint;
  return $("stage").matches(":focus-visible") ? keyHint : mouseHint;
}

function moveTo(element) {
  if (!element) return;
  element.scrollIntoView({ block: "nearest", inline: "nearest" });
  places.set(state.page, element);
  point(element);
}

function step(direction) {
  const elements = [...pictures.get(state.page).elements.values()];
  if (direction < 0) elements.reverse();
  return elements.slice(elements.indexOf(cursor) + 1).find(isStop);
}

const keys = {
  ArrowDown: () => moveTo(step(1)),
  ArrowUp: () => moveTo(step(-1)),
  ArrowLeft: () => moveTo(cursor?.parentElement?.closest("[data-cssleuth]")),
  ArrowRight: () => moveTo(cursor?.querySelector("[data-cssleuth]")),
  PageDown: () => turnPage(1),
  PageUp: () => turnPage(-1),
  Enter: (event) => cursor && intent(cursor, event.shiftKey).act(),
  Delete: () => cursor && putAway(cursor),
  Escape: () => point(null),
};

function turnPage(direction) {
  const { frame, elements } = pictures.get(state.page);
  frame.contentWindow.scrollBy({ top: direction * 0.9 * frame.clientHeight, behavior: "instant" });
  moveTo([...elements.values()].find((element) => element.getBoundingClientRect().top >= 0 && isStop(element)));
}

function onKey(event) {
  const action = own(keys, event.key);
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  cursor ??= place();
  action(event);
}
