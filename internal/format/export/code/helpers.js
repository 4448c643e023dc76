const select = (css, root = document) => [...root.querySelectorAll(css)];

function xpath(path, root = document) {
  const found = document.evaluate(path, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i));
}

const BLOCK = /^(address|article|aside|blockquote|body|br|button|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer|form|h[1-6r]|header|hgroup|legend|li|main|menu|nav|[ou]l|option|p|pre|section|select|summary|t[dhr]|table|textarea|title)$/;

const UNREAD = /^(script|style|template|noscript|iframe|noembed|noframes)$/;

const collapse = (s) => s.replace(/[ \t\n\r\f]+/g, " ").replace(/^[\s\x85\u200b]+|[\s\x85\u200b]+$/g, "");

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
  if (!link || /^[a-z][a-z\d+.-]*:/i.test(link) || !URL.canParse(link, document.baseURI)) return link;
  const query = link.match(/^[^?#]*(\?[^#]*)/)?.[1]; // stays as written
  const { href } = new URL(link, document.baseURI);
  return query ? href.replace(/\?[^#]*/, () => query) : href;
}

// A record has each field's first value in its row, or null.
function records(rows, { siblings }, fields) {
  const found = rows.map(() => Object.fromEntries(Object.keys(fields).map((name) => [name, null])));
  const owners = new Map(rows.map((row, i) => [row, found[i]]));
  for (const row of siblings ? rows : []) {
    for (let node = row.nextSibling; node && !owners.has(node); node = node.nextSibling) owners.set(node, owners.get(row));
  }
  const around = (node) => !node ? [] : owners.has(node) ? [owners.get(node)] : around(node.parentNode);
  for (const [name, { nodes, read, page }] of Object.entries(fields)) {
    for (const node of nodes) {
      for (const record of page ? found : around(node)) record[name] ??= read(node).find(Boolean) ?? null;
    }
  }
  return found;
}
