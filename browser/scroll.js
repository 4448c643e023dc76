// Adds to the agent of steps.js what it takes to follow a list as it grows, and to
// keep the rows that the page drops on the way.
function (agent) {
  const fewestRows = 3;
  const lists = new Map(); // by the element whose children are the rows
  const dropouts = new WeakSet();
  const swapped = [];
  let scroller = document.scrollingElement ?? document.documentElement;
  let scrolling = false;
  let gaps = false;
  let tallest = 0;
  let longest = 0;

  const isPage = e => e === e.ownerDocument.scrollingElement;
  const scrolls = e => e.scrollHeight > e.clientHeight + 1 && (isPage(e) || /auto|scroll/.test(getComputedStyle(e).overflowY));
  const elements = root => [...root.querySelectorAll("*")].flatMap(e => (e.shadowRoot ? [e, ...elements(e.shadowRoot)] : [e]));
  const top = e => Math.round(e.getBoundingClientRect().top + scroller.scrollTop);

  // A page that reuses its rows has them in any order, so they go by place.
  const rowsOf = list =>
    [...list.children]
      .filter(e => e.getClientRects().length > 0)
      .map(e => ({ element: e, top: top(e), height: e.offsetHeight, key: e.textContent.trim() || (e.querySelector("img[src]")?.src ?? "") }))
      .filter(row => row.key)
      .sort((a, b) => a.top - b.top);

  // merge compares a list's rows with those of the last look, and counts the new ones.
  const merge = (list, rows) => {
    const unmatched = new Set(list.rows);
    const twins = new Map();
    const pair = alike => {
      const byKey = Map.groupBy(unmatched, row => row.key);
      for (const row of rows) {
        const old = !twins.has(row) && byKey.get(row.key)?.find((old, _, all) => unmatched.has(old) && alike(old, row, all));
        if (old) twins.set(row, old), unmatched.delete(old);
      }
    };
    pair((old, row) => Math.abs(old.top - row.top) <= 1);
    const steady = twins.size > 0; // rows keep their places, so a like row elsewhere is another
    pair((old, row, all) => old.element === row.element || !steady && all.length === 1);
    for (const row of rows) row.copy = twins.get(row)?.copy;

    // A row that changed where it stands is the same row.
    const stayed = (old, row) => old.element === row.element && Math.abs(old.top - row.top) < old.height / 2;
    const fresh = rows.filter(row => {
      if (twins.has(row)) return false;
      const old = [...unmatched].find(old => (twins.size > 0 ? old.top === row.top || stayed(old, row) : scrolling && stayed(old, row)));
      return !(old && unmatched.delete(old));
    });
    // What vanishes from the end is a spinner. What vanishes from the start was dropped.
    const lastKept = list.rows.findLastIndex(old => !unmatched.has(old));
    const dropped = list.rows.filter((old, i) => unmatched.has(old) && (i < lastKept || lastKept < 0));
    gaps ||= lastKept < 0 && dropped.length > 0;
    const heading = list.rows.findIndex(old => unmatched.has(old));
    if (dropped.length > 0 && list.dropped.length === 0) list.heading = heading;
    for (const old of dropped) list.dropped.push(old.copy), dropouts.add(old.element);
    for (const row of rows) row.copy ??= row.element.cloneNode(true);
    list.rows = rows;
    return fresh.length;
  };

  // Rows are siblings of one kind. Other containers would have to be copied whole, every time.
  const isList = e => {
    if (e.childElementCount < fewestRows) return false;
    const kinds = Map.groupBy(e.children, child => child.localName + "." + (child.classList[0] ?? ""));
    const most = Math.max(...Array.from(kinds.values(), kind => kind.length));
    return most >= fewestRows || e.childElementCount > 2 * fewestRows;
  };

  return Object.assign(agent, {
    // aim chooses what scrolls: the nearest around the located element, or the largest.
    aim() {
      scrolling = true;
      let e = this.element;
      while (e && !scrolls(e)) e = e.parentElement ?? e.getRootNode().host;
      const size = e => e.clientWidth * e.scrollHeight;
      scroller = e ?? elements(document).filter(scrolls).sort((a, b) => size(b) - size(a))[0] ?? scroller;
      if (!isPage(scroller)) scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
      scroller.scrollTo({ top: 0, behavior: "instant" });
    },

    look() {
      let fresh = 0;
      const root = isPage(scroller) ? scroller.ownerDocument.documentElement : scroller;
      for (const e of [root, ...elements(root)]) {
        const rows = lists.has(e) || isList(e) ? rowsOf(e) : [];
        if (rows.length === 0) continue;
        if (!lists.has(e)) lists.set(e, { rows: [], dropped: [] });
        fresh += merge(lists.get(e), rows);
      }
      // A list that was emptied, or that left the page other than in a dropped row, is lost.
      const kept = e => dropouts.has(e) || e.parentElement && kept(e.parentElement);
      for (const [e, list] of lists) {
        if (e.isConnected && e.childElementCount > 0) continue;
        const heir = !e.isConnected && [...lists].some(([other, { rows }]) =>
          other.isConnected && rows.some(row => row.key === list.rows[0].key));
        gaps ||= list.dropped.length > 0 || !kept(e) && !heir && list.rows.length > 2 * fewestRows;
        lists.delete(e);
      }
      const height = scroller.scrollHeight;
      const taller = height > tallest;
      tallest = Math.max(tallest, height);
      const { length } = root.textContent;
      const longer = length > longest;
      longest = Math.max(longest, length);
      const box = isPage(scroller) ? { left: 0, top: 0 } : scroller.getBoundingClientRect();
      const view = Math.min(scroller.clientHeight, innerHeight);
      return {
        x: box.left + scroller.clientWidth / 2, y: Math.max(box.top, 0) + view / 2,
        news: fresh > 0 || taller || longer, taller, gaps, top: scroller.scrollTop, stride: Math.ceil(view * 0.7),
        atEnd: scroller.scrollTop + scroller.clientHeight >= height - 2,
      };
    },

    // nudge scrolls if the wheel did not, as over a map or a box of its own.
    nudge(from, stride) {
      if (scroller.scrollTop === from) scroller.scrollBy({ top: stride, behavior: "instant" });
    },

    // show puts a still copy, with every row, in the place of each list that dropped some.
    show() {
      for (const [e, list] of lists) {
        if (list.dropped.length === 0 || !e.isConnected) continue;
        const copy = e.cloneNode(false);
        const rows = list.rows.map(row => row.element.cloneNode(true));
        for (const row of [...rows.slice(0, list.heading), ...list.dropped, ...rows.slice(list.heading)]) copy.append(row);
        e.replaceWith(copy);
        swapped.push([e, copy]);
      }
    },

    putBack() {
      for (const [e, copy] of swapped.splice(0)) copy.replaceWith(e);
    },
  });
}
