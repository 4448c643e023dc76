const select = (css, root = document) => [...root.querySelectorAll(css)];

function xpath(path, root = document) {
  const found = document.evaluate(path, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i));
}

const BLOCK = /^(address|article|aside|blockquote|body|br|button|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer|form|h[1-6r]|header|hgroup|legend|li|main|menu|nav|[ou]l|option|p|pre|section|select|summary|t[dhr]|table|textarea|title)$/;

const UNREAD = /^(script|style|template|noscript|iframe|noembed|noframes)$/;

const collapse = (s) => s.replace(/[ \t\n\r\f]+/g, " ").replace(/^[\s\x85\u200b]+|[\s\x85\u200b]+$/g, "");

// The values of an XPath, which may find elements, texts or attributes, or compute one.
function evaluate(path, read) {
  if (document.evaluate(path, document).resultType <= XPathResult.BOOLEAN_TYPE) {
    return [collapse(document.evaluate(path, document, null, XPathResult.STRING_TYPE).stringValue)].filter(Boolean);
  }
  return xpath(path).map((node) => node.nodeType === Node.ELEMENT_NODE ? read(node) : collapse(node.nodeValue)).filter(Boolean);
}

// The text as a reader sees it: a space between blocks, and no scripts.
function text(element, omitted = []) {
  const inner = (parent) => [...parent.childNodes].map((node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    const content = UNREAD.test(node.localName) || omitted.includes(node) ? "" : inner(node);
    return BLOCK.test(node.localName) ? ` ${content} ` : content;
  }).join("");
  return collapse(inner(element));
}

function ownText(element) {
  const part = (node) => node.nodeType === Node.TEXT_NODE ? node.data : BLOCK.test(node.localName) ? " " : "";
  return collapse([...element.childNodes].map(part).join(""));
}

function followingText(element) {
  let found = "";
  for (let node = element.nextSibling; node && node.nodeType !== Node.ELEMENT_NODE; node = node.nextSibling) {
    if (node.nodeType === Node.TEXT_NODE) found += node.data;
  }
  return collapse(found);
}

function lines(element) {
  const inner = (parent) => [...parent.childNodes].map((node) => {
    if (node.nodeType === Node.TEXT_NODE) return parent.closest("pre, textarea") ? node.data : node.data.replaceAll("\n", " ");
    if (UNREAD.test(node.localName)) return "";
    return BLOCK.test(node.localName) ? `\n${inner(node)}\n` : inner(node);
  }).join("");
  return inner(element).split("\n").map((line) => collapse(line));
}

const attribute = (element, name) => collapse(element.getAttribute(name) ?? "");

function strikes(element, styled) {
  return /^(del|s|strike)$/.test(element.localName) ||
    /text-decoration(-line)?\s*:[^;]*line-through/i.test(attribute(element, "style")) ||
    /(^|\s)(text-decoration-)?line-through(\s|$)/.test(attribute(element, "class")) ||
    Boolean(styled) && getComputedStyle(element).textDecorationLine.includes("line-through");
}

const withStruck = (element, omitted, styled) => [...omitted, ...select("*", element).filter((part) => strikes(part, styled))];

const unlessStruck = (element, value, styled) => !element ? value : strikes(element, styled) ? "" : unlessStruck(element.parentElement, value, styled);

// Two digits in an element of their own, after a whole number, are its cents.
function textWithCents(element, omitted, mark) {
  let found = "";
  const write = (parent) => parent.childNodes.forEach((node) => {
    const gap = BLOCK.test(node.localName) ? " " : "", first = node.firstChild;
    if (node.nodeType === Node.TEXT_NODE) found += node.data;
    else if (UNREAD.test(node.localName) || omitted.includes(node)) found += gap;
    else if (first?.nodeType === Node.TEXT_NODE && /^\d\d\D{0,4}$/.test(collapse(first.data)) && !/^(t[dh]|li)$/.test(node.localName) &&
      /\d$/.test(collapse(found)) && !/\d[.,]\d\d?$/.test(collapse(found))) found = collapse(found) + mark + text(node) + gap;
    else {
      found += gap;
      write(node);
      found += gap;
    }
  });
  write(element);
  return collapse(found);
}

function checked(element) {
  if (element.matches("input[type=checkbox], input[type=radio]")) return String(element.checked);
  return attribute(element, "aria-checked") || attribute(element, "aria-selected") || attribute(element, "aria-pressed");
}

// What a control shows: a field's text, or the labels of what is chosen. A password has none.
function controlValues(element) {
  if (element.localName === "select") return [...element.selectedOptions].map((option) => attribute(option, "label") || text(option));
  if (element.matches("input[type=checkbox], input[type=radio]")) {
    const label = element.labels[0] ? text(element.labels[0]) : "";
    return element.checked ? [label || attribute(element, "aria-label") || followingText(element) || attribute(element, "value")] : [];
  }
  if (element.matches("input, textarea")) {
    return /password|file|one-time-code|cc-number|cc-csc/i.test(`${element.type} ${attribute(element, "autocomplete")}`) ? [] : [collapse(element.value)];
  }
  const marked = /(^|\s|\bis-|--)(selected|checked|chosen|active)(\s|$)/.test(attribute(element, "class"));
  return marked || checked(element) === "true" ? [text(element) || attribute(element, "aria-label") || attribute(element, "title")] : [];
}

const usable = (address) => /^data:|\{|^about:blank$/.test(collapse(address)) ? "" : collapse(address);

const urlIn = (style) => [...style.matchAll(/url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))/gi)].map((m) => usable(m[1] ?? m[2] ?? m[3])).find(Boolean) ?? "";

function widestOf(elements) {
  let widest = "", most = 0;
  for (const element of elements) {
    const srcset = attribute(element, "data-srcset") || attribute(element, "data-lazy-srcset") || attribute(element, "srcset");
    for (const [, address, size = 1] of srcset.matchAll(/([^\s,]\S*[^\s,]|[^\s,])(?:\s+([\d.]+)[wx])?\s*(?:,|$)/g)) {
      if (usable(address) && +size > most) [widest, most] = [address, +size];
    }
  }
  return widest;
}

// The address of the picture that an element shows, or will once it has loaded.
function image(element, widest) {
  if (element.matches("noscript, picture")) {
    element = element.querySelector("img") ?? new DOMParser().parseFromString(element.textContent, "text/html").querySelector("img");
    if (!element) return "";
  }
  const largest = widestOf([element]) || (element.matches("picture > img") ? widestOf(element.parentNode.children) : "");
  const lazy = ["src", "lazy-src", "lazy", "original", "bg", "background-image"].map((name) => attribute(element, `data-${name}`));
  const stated = widest && largest || lazy.map((value) => urlIn(value) || usable(value)).find(Boolean);
  const background = urlIn(attribute(element, "style")), src = usable(attribute(element, "src")), next = element.nextElementSibling;
  if (stated || !element.matches("img, source")) return stated || background;
  if (src && !/(^|\/)(blank|gr[ae]y|spacer|pixel|1x1|transparent|loading|loader|spinner|lazy[\w-]*|[\w-]*placeholder[\w-]*)\.\w+(\?|$)/i.test(src)) return src;
  const other = [...element.attributes].find((a) => a.name.startsWith("data-") && /^[^\s{]+\.(jpe?g|png|webp|avif|gif|svg)(\?\S*)?$/i.test(a.value));
  return other?.value || largest || next?.localName === "noscript" && image(next, widest) || background || src;
}

// Numbers stay as written and keys in order, which JSON.parse would not leave them.
function parseJSON(source) {
  const tokens = source.slice(Math.max(source.search(/[{[]/), 0)).match(/"(?:[^"\\]|\\.)*"|[{}[\]]|[^\s{}[\]",:]+/g) ?? [];
  let next = 0;
  const value = () => {
    const token = tokens[next++] ?? "null", items = [];
    if (token[0] === '"') return token.slice(1, -1).replace(/\\(u[\da-fA-F]{4}|["\\/bfnrt])/g, (code) => JSON.parse(`"${code}"`));
    if (token !== "{" && token !== "[") return token === "null" ? null : token;
    while (next < tokens.length && !"}]".includes(tokens[next])) items.push(token === "{" ? [value(), value()] : value());
    next++;
    return token === "{" ? { pairs: items } : items;
  };
  return value();
}

function follow(at, keys) {
  const [key, ...rest] = keys;
  if (Array.isArray(at)) return /^\d+$/.test(key) ? follow(at[+key], rest) : at.flatMap((item) => follow(item, keys));
  if (!at?.pairs || !keys.length) return typeof at === "string" && !keys.length ? [at] : [];
  const [, name, want] = key.match(/^(.*?)=(.*)$/s) ?? [];
  if (name !== undefined && follow(at, [name]).includes(want)) return follow(at, rest);
  return at.pairs.flatMap(([own, value]) => key === "*" || key === own ? follow(value, rest) : []);
}

function ofType(at, type) {
  if (at?.pairs && follow(at, ["@type"]).includes(type)) return [at];
  return (Array.isArray(at) ? at : at?.pairs?.map((pair) => pair[1]) ?? []).flatMap((item) => ofType(item, type));
}

function fromJSON(element, sources, path) {
  const keys = [...`${path}.`.matchAll(/((?:\\.|[^.])*)\./gs)].map((key) => key[1].replace(/\\(.)/gs, "$1"));
  let starts = sources.map((source) => parseJSON(source));
  if (/^@[A-Z]/.test(keys[0])) starts = ofType(starts, keys.shift().slice(1));
  const decode = (entity) => new DOMParser().parseFromString(`<body>${entity}`, "text/html").body.textContent;
  const entities = element.getAttribute("type")?.includes("ld+json");
  return starts.flatMap((at) => follow(at, keys)).map((s) => collapse(entities ? s.replace(/&#?\w+;?/g, decode) : s));
}

function after(s, marker) {
  const found = marker.exec(s);
  return found ? s.slice(found.index + found[0].length) : "";
}

const before = (s, marker) => s.slice(0, marker.exec(s)?.index);

function search(s, pattern) {
  const found = pattern.exec(s) ?? [];
  return (found.slice(found.length > 1 ? 1 : 0).find(Boolean) ?? "").trim();
}

function absolute(link) {
  if (!link || !URL.canParse(link, document.baseURI)) return link;
  return Object.assign(document.createElement("a"), { href: link }).href; // with the query in the page's encoding
}

// Gives the siblings after each start what that has in the map, up to one that has its own.
function extend(map, starts) {
  for (const start of starts) {
    for (let node = start.nextSibling; node && !map.has(node); node = node.nextSibling) map.set(node, map.get(start));
  }
}

const nearest = (map, node) => node && (map.get(node) ?? nearest(map, node.parentNode));

// A heading rules the rows after it, up to the next one or the end of its section.
function headings(rows, matches) {
  const holders = new Set(), ruled = new Map();
  for (const row of rows) {
    for (let node = row.parentNode; node; node = node.parentNode) holders.add(node);
  }
  for (let [top, value] of matches) {
    while (!holders.has(top) && top.parentNode && !holders.has(top.parentNode)) top = top.parentNode;
    ruled.set(top, [value]);
  }
  extend(ruled, [...ruled.keys()].filter((top) => !holders.has(top)));
  return rows.map((row) => nearest(ruled, row) ?? []);
}

// The numbers of the other records that a node's cell reaches down into.
function spanned(owners, node) {
  const cell = node.closest("td, th, [role=cell], [role=gridcell], [role=rowheader]"), all = new Set(), own = nearest(owners, node);
  const span = (cell?.getAttribute("rowspan") ?? cell?.getAttribute("aria-rowspan") ?? "").trim();
  let left = /^\d+$/.test(span) && own >= 0 && nearest(owners, cell.parentNode) === own ? (Number(span) || Infinity) - 1 : 0;
  for (let row = cell?.closest("tr, [role=row]")?.nextElementSibling; row && left > 0; row = row.nextElementSibling) {
    if (row.matches("tr, [role=row]") && left-- && owners.has(row) && owners.get(row) !== own) all.add(owners.get(row));
  }
  return all;
}

// A record has each field's first value in its row, or all of them joined, or null.
function records(rows, { siblings }, fields) {
  const owners = new Map(rows.map((row, i) => [row, i]));
  extend(owners, siblings ? rows : []);
  const columns = Object.entries(fields).map(([name, { nodes, read, scope, join }]) => {
    const matches = nodes.flatMap((node) => read(node).filter(Boolean).map((value) => [node, value]));
    const cells = scope === "heading" ? headings(rows, matches) : rows.map(() => scope === "page" ? matches.map((match) => match[1]) : []);
    for (const [node, value] of scope === "row" ? matches : []) {
      for (const i of spanned(owners, node).add(nearest(owners, node))) cells[i]?.push(value);
    }
    return { name, scope, values: cells.map((cell) => (join ? cell.join(join) : cell[0]) || null) };
  });
  const own = columns.filter(({ scope }) => scope === "row");
  return [...rows.keys()].filter((i) => !own.length || own.some(({ values }) => values[i]))
    .map((i) => Object.fromEntries(columns.map(({ name, values }) => [name, values[i]])));
}
