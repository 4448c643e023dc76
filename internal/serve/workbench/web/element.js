// Reading the captured page's elements.

export const numberOf = (element) => Number(element.getAttribute("data-cssleuth") ?? NaN);

const unread = /^(script|style|template|noscript|iframe)$/;
const block = /^(address|article|aside|blockquote|body|br|button|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer|form|h[1-6r]|header|hgroup|legend|li|main|menu|nav|[ou]l|option|p|pre|section|select|summary|t[dhr]|table|textarea|title)$/;

// textOf reads as page.Text does. innerText would apply text-transform, and give
// an example that is not in the page.
export const textOf = (element) => rawText(element).replace(/[ \t\n\f\r]+/g, " ").trim();

function rawText(parent) {
  let text = "";
  for (const node of parent.childNodes) {
    if (node.nodeType === Node.TEXT_NODE) text += node.data;
    else if (node.nodeType !== Node.ELEMENT_NODE || unread.test(node.localName)) continue;
    else text += block.test(node.localName) ? ` ${rawText(node)} ` : rawText(node);
  }
  return text;
}

// valueOf returns the text, "href" or "src" that a click takes, and the element that has it.
export function valueOf(target, take) {
  const kind = take === "text" && target.localName === "img" ? "src" : take;
  if (kind === "text") return { element: target, text: textOf(target) || target.getAttribute("value") || "" };
  const name = `data-cssleuth-${kind}`;
  const element = target.closest(`[${name}]`) ?? target.querySelector(`[${name}]`) ?? target;
  return { element, text: element.getAttribute(name) ?? "" };
}

// seenAt returns the element that a person sees at a point. A link may be stretched, unseen,
// over a whole card.
export function seenAt(target, x, y) {
  const link = target.closest("[data-cssleuth-href]");
  if (!link) return target;
  const isAt = ({ left, right, top, bottom }) => left <= x + 1 && x - 1 <= right && top <= y + 1 && y - 1 <= bottom;
  const shown = target.ownerDocument.createRange();
  shown.selectNodeContents(link);
  if ([...shown.getClientRects()].some(isAt)) return target;
  const beneath = target.getRootNode().elementsFromPoint(x, y).find((element) => !link.contains(element) && element.hasAttribute("data-cssleuth"));
  if (!beneath) return target;
  // The blank part of an ordinary link is still the link.
  const isStretched = ![...link.getClientRects()].some(isAt) || getComputedStyle(link).position === "absolute";
  return isStretched && (!beneath.contains(link) || isStop(beneath)) ? beneath : target;
}

// isStop reports whether the arrow keys stop at an element.
export function isStop(element) {
  if (unread.test(element.localName)) return false;
  const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  return (hasText || element.localName === "img") && element.getClientRects().length > 0;
}

export const describe = (element) => [element.localName, ...[...element.classList].slice(0, 2)].join(".");

// boxesOf returns the elements to outline for one: an inline link around blocks has no box of its own.
export function boxesOf(element) {
  if (element.localName !== "a") return [element];
  const blocks = [...element.children].filter((child) => block.test(child.localName) || child.localName === "img");
  return blocks.length && getComputedStyle(element).display === "inline" ? [element, ...blocks] : [element];
}
