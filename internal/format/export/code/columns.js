const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";

const ROW = "tr, [role=row]";

const TABLE = "table, [role=table], [role=grid], [role=treegrid]";

// A table's rows or a row's cells, without those of tables inside it.
const outermost = (parent, css) => [...parent.children].flatMap((child) => child.matches(css) ? [child] : child.matches(TABLE) ? [] : outermost(child, css));

const cellsOf = (row) => outermost(row, CELL);

function count(cell, name) {
  const value = attribute(cell, name) || attribute(cell, `aria-${name}`);
  return /^\d+$/.test(value) ? Number(value) : null;
}

const colspan = (cell) => Math.min(count(cell, "colspan") || 1, 1000);

const rowspan = (cell) => (count(cell, "rowspan") ?? 1) || Infinity;

const hasText = (element) => element.textContent.trim() !== "";

const hasLetter = (s) => /\p{L}/u.test(s);

const isNumber = (s) => /\p{Nd}/u.test(s) && !hasLetter(s);

// Takes out sort arrows and the characters of icon fonts.
const trimSigns = (s) => s.replace(/[\s\u2190-\u21ff\u2303\u2304\u23f4-\u23f7\u25b2-\u25c4\u2b00-\u2b0d\u2b60-\u2bc8\u{1f53c}\u{1f53d}\ufe0e\ufe0f\ue000-\uf8ff]+/gu, " ").trim();

// A header's words, without icons, filters and notes for screen readers.
function headerText(cell) {
  const wordless = select("svg, select, [role=img], [role=tooltip], [role=menu]", cell), order = attribute(cell, "aria-sort");
  const extras = select("*", cell).filter((part) => part.matches("[aria-hidden=true], [hidden]") ||
    /icon|symbols|sr-only|hidden/i.test(attribute(part, "class")) ||
    /sort/i.test(attribute(part, "class")) && !hasLetter(text(part)) ||
    order && order !== "none" && ownText(part).toLowerCase().includes(order));
  return trimSigns(text(cell, [...wordless, ...extras])) || trimSigns(text(cell, wordless));
}

function tableAtStart(node, levels) {
  if (node.matches?.(TABLE)) return node;
  return levels ? [...node.childNodes].slice(0, 6).map((child) => tableAtStart(child, levels - 1)).find(Boolean) : undefined;
}

const isDeclaredHeader = (row) => row.matches("thead > *") || cellsOf(row).some((cell) => cell.matches("[role=columnheader]"));

function isOfHeadings(row) {
  const cells = cellsOf(row), heads = cells.filter((cell) => cell.localName === "th" && attribute(cell, "scope") !== "row");
  return cells.every((cell) => heads.includes(cell) || !hasText(cell)) && (heads.length > 1 || heads.includes(cells.at(-1)));
}

// Whether a row is called a header, or each of its texts is so called or bold.
function isMarked(row) {
  const called = (element) => attribute(element, "class").split(/\P{L}|(?<=\p{Ll})(?=\p{Lu})/u).some((word) => /^(head(ers?|ings?)?|hdr|thead)$/i.test(word));
  const bold = (node) => node.nodeType === Node.TEXT_NODE ? !hasText(node) : node.matches?.("b, strong, th, [style*=bold]") || [...node.childNodes].every(bold);
  const cells = cellsOf(row).filter((cell) => hasText(cell));
  return called(row) || cells.length > 1 && cells.every((cell) => called(cell) || bold(cell));
}

// Whether a row of ordinary cells is marked as a header, or has words over two columns of numbers.
function standsOut(row, below) {
  if (!below.length || cellsOf(row).some((cell) => tableAtStart(cell, 2))) return false;
  const texts = cellsOf(row).map((cell) => text(cell));
  if (!texts.some((s) => hasLetter(s)) || texts.some((s) => new Blob([s]).size > 60 || s.endsWith(":") && texts.length === 2)) return false;
  if (isMarked(row)) return below.slice(0, 2).some((other) => !isMarked(other)) && !texts.some((s) => isNumber(s) && !/^\d{4}$/.test(s));
  const alike = below.map((other) => cellsOf(other)).filter((cells) => cells.length === texts.length);
  const numbers = (i) => alike.filter((cells) => !tableAtStart(cells[i], 2) && isNumber(text(cells[i]))).length;
  const atop = texts.filter((s, i) => hasLetter(s) && numbers(i) >= Math.max(2, 0.75 * below.length));
  return !/\p{Nd}/u.test(texts.join("")) && new Set(atop).size > 1;
}

// The rows at the top of a table that name its columns, and any title above them.
function headerRows(table) {
  const top = outermost(table, ROW).slice(0, 12), first = top.findIndex((row) => cellsOf(row).length > 1);
  let declared = 0, end = first + 1;
  while (declared < top.length && isDeclaredHeader(top[declared])) declared++;
  if (first < 0) return top.slice(0, top.length > 1 && isOfHeadings(top[0]) ? 1 : declared);
  if (first < declared || first > 2 || !isOfHeadings(top[first]) && !standsOut(top[first], top.slice(end))) return top.slice(0, declared);
  while (end < top.length && cellsOf(top[end - 1]).some((cell) => colspan(cell) > 1 || rowspan(cell) > 1) && cellsOf(top[end]).length > 1 &&
    (isOfHeadings(top[end]) || isMarked(top[first]) && standsOut(top[end], top.slice(end + 1)))) end++;
  return top.slice(0, end);
}

// The rows of a table that is all header and stands just before this one.
function detachedHeaderRows(table) {
  for (let outer = table, level = 0; outer && level < 4; outer = outer.parentNode, level++) {
    for (let node = outer.previousSibling, passed = 0; node && passed < 8; node = node.previousSibling, passed++) {
      const other = tableAtStart(node, 4), rows = other && outermost(other, ROW);
      if (rows) return rows.length <= 12 && rows.every((row) => isDeclaredHeader(row) || isOfHeadings(row)) ? rows : [];
      if (node.nodeType === Node.ELEMENT_NODE && !UNREAD.test(node.localName) && hasText(node)) return [];
    }
  }
  return [];
}

// Each row's cells and their columns, with those that reach into it from above. None reaches into a full row.
function layOut(rows, width) {
  const placed = new Map();
  for (const row of rows) {
    let previous = row.previousElementSibling, at = 0;
    while (previous && !previous.matches(ROW)) previous = previous.previousElementSibling;
    const cells = [], full = cellsOf(row).reduce((sum, cell) => sum + colspan(cell), 0) >= width;
    const above = (!full && placed.get(previous) || []).filter(({ below }) => below > 0).map((cell) => ({ ...cell, below: cell.below - 1 }));
    for (const node of cellsOf(row)) {
      for (; above[0]?.start <= at; cells.push(above.shift())) at = Math.max(at, above[0].end);
      const index = count(node, "aria-colindex"), start = index && index <= 1000 ? index - 1 : at;
      at = start + colspan(node);
      cells.push({ node, row, start, end: at, below: rowspan(node) - 1 });
    }
    placed.set(row, [...cells, ...above].sort((a, b) => a.start - b.start));
  }
  return placed;
}

const covers = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;

// The column that alone has a name, as "Sales / Q1" or else as "Q1".
function findColumn(headers, name) {
  const columns = [], same = (other) => trimSigns(other).toLowerCase() === trimSigns(name).toLowerCase();
  for (const header of headers) {
    if (headers.some((other) => covers(header, other) && !covers(other, header)) || columns.some(({ start }) => start === header.start)) continue;
    const over = headers.filter((other) => covers(other, header)), texts = over.map(({ words }) => words);
    if (covers(header, over.at(-1))) columns.push({ ...over.at(-1), name: texts.filter((s, i) => s !== texts[i - 1]).join(" / ") });
  }
  let named = columns.filter((column) => same(column.name));
  if (!named.length) named = columns.filter((column) => same(column.words));
  return named.length === 1 ? named[0] : null;
}

// A table's cells of data under a header.
function columnCells(table, name) {
  let top = headerRows(table);
  if (!top.length) top = detachedHeaderRows(table);
  const all = [...layOut(top, Infinity)].flatMap(([row, cells]) => cells.filter((cell) => cell.row === row));
  const width = Math.max(0, ...all.map(({ start, end }) => start ? end : 1));
  const headers = all.map((cell) => ({ ...cell, words: headerText(cell.node) }))
    .filter(({ start, end, words }) => words && !(start === 0 && end >= width && width > 1));
  const column = findColumn(headers, name), found = new Set();
  for (const [row, cells] of column ? layOut(outermost(table, ROW), width) : []) {
    const cell = cells.find((other) => covers(other, column));
    if (cell?.row !== row || top.includes(row) || row.matches(`thead > *, [aria-hidden=true]:nth-child(1 of ${ROW})`)) continue;
    // A wider cell may be a heading, a note or the label of a total.
    if (!covers(column, cell) && (row.matches("tfoot > *") || cell.start === 0 && column.start > 0 || !cells.some((other) => other !== cell && hasText(other.node)))) continue;
    const texts = column.words.includes(text(cell.node).split(" ")[0]) ? cellsOf(row).map((node) => text(node)).filter(Boolean) : [];
    const repeatsHeader = texts.length > 1 && texts.every((s) => headers.some(({ words }) => words === trimSigns(s)));
    if (!repeatsHeader) found.add(cell.node);
  }
  return found;
}

// The nodes that stand in the column with this header.
function inColumn(nodes, name) {
  const tables = new Map();
  const under = (node) => {
    const cell = node?.closest(CELL), table = cell?.parentElement?.closest(TABLE);
    if (!table) return false;
    if (!tables.has(table)) tables.set(table, columnCells(table, name));
    return tables.get(table).has(cell) || under(cell.parentElement);
  };
  return nodes.filter(under);
}
