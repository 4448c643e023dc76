// Reading the captured page's elements.

export const numberOf = (element) => Number(element.getAttribute("data-cssleuth") ?? NaN);

const unread = /^(script|style|template|noscript|iframe)$/;
const inline = /^(a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|nobr|q|s|samp|small|span|strike|strong|sub|sup|time|tt|u|var|wbr|.*-.*)$/;

// textOf reads as page.Text does. innerText would apply text-transform, and give
// an example that is not in the page.
export const textOf = (element) => rawText(element).replace(/[ \t\n\f\r]+/g, " ").trim();

function rawText(parent) {
  let text = "";
  for (const node of parent.childNodes) {
    if (node.nodeType === Node.TEXT_NODE) text += node.data;
    else if (node.nodeType !== Node.ELEMENT_NODE || unread.test(node.localName)) continue;
    else text += inline.test(node.localName) ? rawText(node) : ` ${rawText(node)} `;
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

// isStop reports whether the arrow keys stop at an element.
export function isStop(element) {
  if (unread.test(element.localName)) return false;
  const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  return (hasText || element.localName === "img") && element.getClientRects().length > 0;
}

export const describe = (element) => [element.localName, ...[...element.classList].slice(0, 2)].join(".");
