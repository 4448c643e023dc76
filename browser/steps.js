// Acts on the targets of steps in one frame. The input itself comes from outside, as a
// person's does. `closed` holds the frame's closed shadow roots.
function (flatten, closed) {
  const tidy = text => (text ?? "").replace(/\s+/g, " ").trim();
  const bare = text => tidy(text).toLowerCase().replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
  const shown = e => e.checkVisibility({ visibilityProperty: true }) && e.getClientRects().length > 0;
  const name = e => `<${e.localName}${e.id ? "#" + e.id : [...e.classList].slice(0, 2).map(c => "." + c).join("")}>`;
  const indexes = new Map();

  // Clicks are aimed by what was last drawn.
  const drawn = () => new Promise(done => {
    requestAnimationFrame(() => requestAnimationFrame(done));
    setTimeout(done, 100);
  });

  // hit says what, if anything, keeps a click at a point from reaching an element.
  const hit = (e, x, y) => {
    const top = e.getRootNode().elementFromPoint(x, y);
    if (!top) return { problem: `${name(e)} is outside the window` };
    const slotted = [...e.querySelectorAll("slot")].flatMap(slot => slot.assignedNodes({ flatten: true }));
    const reaches = e.contains(top) || top.closest("label")?.control === e || top.shadowRoot?.contains(e) ||
      slotted.some(node => node.contains(top) || node.parentNode === top);
    return reaches ? { x, y } : { problem: `${name(e)} is covered by ${name(top)}; close that with an earlier step` };
  };

  const point = async (e, block = "center") => {
    e.scrollIntoView({ block, inline: block, behavior: "instant" });
    await drawn();
    const box = e.getClientRects()[0];
    return box ? hit(e, box.left + box.width / 2, box.top + box.height / 2) : { absent: true, problem: `${name(e)} is hidden` };
  };

  return {
    tools: { tidy, bare, shown, name, point, drawn },

    // survey lists the frame's nodes, with those that a selector matches in any shadow root.
    survey(css) {
      const tree = JSON.parse(flatten.call(indexes, null, ...closed));
      const roots = new Set(Array.from(indexes.keys(), e => e.getRootNode()));
      const all = css => [...roots].flatMap(root => [...root.querySelectorAll(css)]);
      try {
        tree.matches = all(css).map(e => indexes.get(e));
      } catch {} // a label need not be a selector
      return { ...tree, modals: all("dialog:modal, [aria-modal=true]").filter(shown).map(e => indexes.get(e)) };
    },

    // take makes a surveyed element the one to act on, and says where it is.
    async take(index, purpose) {
      this.element = [...indexes].find(([, i]) => i === index)[0];
      if (purpose === "select") this.findWidget();
      const e = this.element;
      if (!shown(e)) return { absent: true, problem: `${name(e)} is hidden` };
      if (!purpose) return {};
      if (e.closest(":is(button, input, select, textarea):disabled, [aria-disabled=true]")) {
        return { absent: true, problem: `${name(e)} is disabled` };
      }
      if (purpose !== "click") return { origin };
      const at = await point(e);
      // A styled checkbox is often out of sight, and its label takes the click.
      const label = at.problem && [...e.labels ?? []].find(shown);
      const beside = label && await point(label);
      return beside && !beside.problem ? beside : at;
    },

    // through turns a point of an inner frame into one of this frame.
    async through(owner, x, y) {
      await drawn();
      const box = owner.getBoundingClientRect();
      const style = getComputedStyle(owner);
      const scale = box.width / owner.offsetWidth || 1;
      x = box.left + (owner.clientLeft + parseFloat(style.paddingLeft) + x) * scale;
      y = box.top + (owner.clientTop + parseFloat(style.paddingTop) + y) * scale;
      return { x, y, ...hit(owner, x, y) };
    },

    displays: owner => shown(owner),

    selectContent() {
      const e = this.element;
      if (!e.matches(":read-write")) return `${name(e)} cannot be typed in`;
      e.focus();
      if (e.getRootNode().activeElement !== e) return `${name(e)} does not take the focus`;
      if (e.select) e.select();
      else e.ownerDocument.getSelection().selectAllChildren(e);
    },
  };
}
