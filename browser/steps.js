// Finds the targets of steps, in the document, its open shadow roots and the
// frames of its own origin. The input itself comes from outside, as a person's does.
function () {
  const fields = "input:not([type=hidden]), textarea, select, [contenteditable]";
  const controls = `a, button, summary, label, [role], [onclick], ${fields}`;
  const tidy = text => (text ?? "").replace(/\s+/g, " ").trim();
  const bare = text => tidy(text).toLowerCase().replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
  const shown = e => e.checkVisibility({ visibilityProperty: true }) && e.getClientRects().length > 0;
  const name = e => `<${e.localName}${e.id ? "#" + e.id : [...e.classList].slice(0, 2).map(c => "." + c).join("")}>`;

  const scopes = (root = document) =>
    [root, ...[...root.querySelectorAll("*")].map(e => e.shadowRoot ?? e.contentDocument).filter(Boolean).flatMap(scopes)];

  const labels = e => [
    e.getAttribute("aria-label"), e.getAttribute("title"), e.getAttribute("placeholder"),
    ...Array.from(e.labels ?? [], label => label.firstChild?.textContent.trim() || label.textContent),
    e.matches("[type=submit], [type=button]") ? e.value : "",
    e.matches(fields) ? "" : e.textContent,
  ];

  // The exact label of a control comes before CSS, since "Search" is both.
  const find = (target, purpose) => {
    const roots = scopes();
    const all = css => roots.flatMap(root => [...root.querySelectorAll(css)]);
    const innermost = list => list.filter(e => !list.some(other => other !== e && e.contains(other)));
    const labelled = (css, form) => innermost(all(css).filter(e => form(target) && labels(e).some(l => form(l) === form(target))));
    const typed = purpose === "fill" || purpose === "select";
    const ways = [
      () => labelled(typed ? fields : controls, tidy),
      () => { try { return all(target); } catch { return []; } },
      () => labelled(typed ? fields : controls, bare),
      () => typed ? [] : labelled(":not(script, style, title)", bare),
      () => purpose ? [] : innermost(all("body :not(script, style)").filter(e => tidy(e.textContent).includes(tidy(target)))),
    ];
    let hidden;
    for (const way of ways) {
      const found = way();
      const visible = found.find(shown);
      if (visible) return visible;
      hidden ??= found[0];
    }
    return hidden;
  };

  // inViewport turns a point of an element's own frame into one of the tab.
  const inViewport = (e, x, y) => {
    for (let frame; (frame = e.ownerDocument.defaultView.frameElement); e = frame) {
      const box = frame.getBoundingClientRect();
      x += box.left + frame.clientLeft;
      y += box.top + frame.clientTop;
    }
    return { x, y };
  };

  return {
    inViewport,

    async locate(target, purpose) {
      const e = (this.element = find(target, purpose));
      if (!e) return { absent: true, problem: "nothing on the page has this label or matches this selector" };
      if (!shown(e)) return { absent: true, problem: `${name(e)} is hidden` };
      if (!purpose) return {};
      if (e.closest(":is(button, input, select, textarea):disabled, [aria-disabled=true]")) {
        return { absent: true, problem: `${name(e)} is disabled` };
      }
      if (purpose !== "click") return { origin: e.ownerDocument.defaultView.origin };
      e.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
      // Clicks are aimed by what was last drawn.
      await new Promise(drawn => {
        requestAnimationFrame(() => requestAnimationFrame(drawn));
        setTimeout(drawn, 100);
      });
      const box = e.getClientRects()[0];
      if (!box) return { absent: true, problem: `${name(e)} is hidden` };
      const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
      const top = e.getRootNode().elementFromPoint(x, y);
      if (!top) return { problem: `${name(e)} is outside the window` };
      if (!e.contains(top) && top.closest("label")?.control !== e && !top.shadowRoot?.contains(e)) {
        return { problem: `${name(e)} is covered by ${name(top)}; close that with an earlier step` };
      }
      return inViewport(e, x, y);
    },

    selectContent() {
      const e = this.element;
      if (!e.matches(":read-write")) return `${name(e)} cannot be typed in`;
      e.focus();
      if (e.getRootNode().activeElement !== e) return `${name(e)} does not take the focus`;
      if (e.select) e.select();
      else e.ownerDocument.getSelection().selectAllChildren(e);
    },

    // The browser draws the open list outside the page, where no input event reaches.
    choose(wanted) {
      const e = this.element;
      if (e.localName !== "select") return `${name(e)} is not a <select>; click it, then click the option`;
      const options = [...e.options].filter(option => !option.disabled);
      const option = options.find(o => tidy(o.label) === tidy(wanted)) ?? options.find(o => o.value === wanted) ??
        options.find(o => bare(o.label) === bare(wanted));
      if (!option) return `it has no option ${JSON.stringify(wanted)}, only ${JSON.stringify(options.slice(0, 12).map(o => tidy(o.label)))}`;
      e.focus();
      e.selectedIndex = option.index;
      for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    },
  };
}
