// Adds to the agent of steps.js what it takes to choose an option: in a <select>, an ARIA
// listbox, or a combobox whose list is drawn only in part.
function (agent) {
  const { tidy, bare, shown, name, point, drawn } = agent.tools;
  const choosers = "[role=combobox], [role=listbox], [aria-haspopup=listbox]";
  const seen = new Set();
  let native, widget, chosen;

  const sized = e => shown(e) && e.offsetWidth > 1 && e.offsetHeight > 1;
  const within = e => [e, ...e.querySelectorAll("*")];
  const ownText = e => tidy([...e.childNodes].filter(n => n.nodeType === Node.TEXT_NODE).map(n => n.data).join(""));
  const focused = () => {
    let e = agent.element.getRootNode().activeElement ?? document.activeElement;
    while (e?.shadowRoot?.activeElement) e = e.shadowRoot.activeElement;
    return e;
  };

  // around is the box that a person sees as the control: the largest near one that holds no other.
  const around = e => {
    const others = `${choosers}, label, input:not([type=hidden]), select, textarea`;
    let box = e;
    for (let i = 0; i < 3; i++) {
      const up = box.parentElement;
      if (!up || up.offsetHeight > 2 * Math.max(box.offsetHeight, 24)) break;
      if ([...up.querySelectorAll(others)].some(other => !e.contains(other) && sized(other))) break;
      box = up;
    }
    return box;
  };

  const matching = (items, wanted, ...readings) => {
    for (const form of [tidy, bare]) {
      for (const read of readings) {
        const found = items.filter(item => form(wanted) && form(read(item)) === form(wanted));
        if (found.length > 0) return found;
      }
    }
    return [];
  };

  // popup is what shows the options. A virtual list has a listbox for screen readers beside them.
  const popup = () => {
    const e = agent.element;
    if (e.matches("[role=listbox]")) return e;
    const ids = [...within(e), focused()].flatMap(x => `${x?.getAttribute("aria-controls") ?? ""} ${x?.getAttribute("aria-owns") ?? ""}`.split(" "));
    const named = ids.map(id => e.getRootNode().getElementById(id) ?? document.getElementById(id)).filter(x => x && !e.contains(x));
    const open = [...e.getRootNode().querySelectorAll("[role=listbox]")].filter(sized);
    const list = named[0] ?? (open.length === 1 ? open[0] : null);
    return list && [list, list.childElementCount > 0 && shown(list) && list.parentElement].find(x => x && sized(x));
  };

  const options = list => {
    const all = within(list).filter(sized);
    const marked = all.filter(e => e.matches("[role=option], [role=treeitem]"));
    return marked.length > 0 ? marked : all.filter(ownText);
  };

  const scroller = () => {
    const list = popup();
    return list && [...within(list), list.parentElement].find(e => e.clientHeight > 1 && e.scrollHeight > e.clientHeight + 8 && getComputedStyle(e).overflowY !== "visible");
  };

  const shows = wanted => {
    const e = agent.element;
    if (native) return matching([...native.selectedOptions], wanted, o => o.label, o => o.value).length > 0;
    if (e.matches("[role=listbox]")) {
      return matching([...e.querySelectorAll("[aria-selected=true], [aria-checked=true]")], wanted, o => o.textContent, o => o.ariaLabel).length > 0;
    }
    const list = popup();
    const parts = within(widget).filter(part => shown(part) && !list?.contains(part) && !(list && part.contains(list)) && !part.closest("[aria-live], [class*=placeholder]"));
    return matching(parts, wanted, part => part.textContent, ownText, part => (list ? "" : part.value?.toString())).length > 0;
  };

  return Object.assign(agent, {
    // findWidget goes from a <select> that a script has replaced, a wrapper or a placeholder to the control.
    findWidget() {
      const e = this.element;
      const only = box => {
        const inside = box ? within(box).filter(x => x.matches(choosers) && shown(x)) : [];
        return inside.length === 1 ? inside[0] : null;
      };
      if (e.localName === "select") {
        native = e;
        if (!sized(e) || e.ariaHidden === "true") this.element = only(e.nextElementSibling) ?? e;
      } else if (!e.matches(choosers)) {
        this.element = only(e) ?? only(e.parentElement) ?? e;
      }
      widget = around(this.element);
    },

    // begin chooses in a <select> by script, since the browser draws its list where no input
    // event reaches. Of another control it says where to click.
    async begin(wanted) {
      const e = this.element;
      if (e === native) {
        const all = [...e.options].filter(option => !option.disabled);
        const exact = read => all.filter(o => read(o) === wanted);
        const found = [exact(o => tidy(o.label)), exact(o => o.value), matching(all, wanted, o => o.label)].find(list => list.length > 0);
        all.forEach(o => seen.add(tidy(o.label)));
        if (!found) return { problem: this.lacks(wanted) };
        if (new Set(found.map(o => o.value)).size > 1) {
          return { problem: `${found.length} options read ${JSON.stringify(wanted)}: give one of the values ${JSON.stringify(found.map(o => o.value))}` };
        }
        chosen = found[0].value;
        e.focus();
        e.selectedIndex = found[0].index;
        for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
        return { done: true };
      }
      if (!e.matches(choosers)) return { problem: `${name(e)} is not a <select>, combobox or listbox; click it, then click the option` };
      // Where several can be chosen, another click would take the choice back.
      if (!e.value && shows(wanted)) return { done: true };
      if (e.matches("[role=listbox]") || e.ariaExpanded === "true") return { open: true };
      const at = await point(e);
      return at.problem && widget.contains(e) ? point(widget) : at;
    },

    // option says where the wanted option is, if the list shows it now.
    async option(wanted) {
      const list = popup();
      const all = list ? options(list).filter(o => !o.closest("[aria-disabled=true]")) : [];
      all.forEach(o => seen.add(tidy(o.textContent)));
      const found = matching(all, wanted, o => o.textContent, o => o.ariaLabel);
      if (found.length > 1) return { problem: `${found.length} options read ${JSON.stringify(wanted)}` };
      return found.length > 0 ? point(found[0], "nearest") : { absent: true };
    },

    // search readies the field that filters the list, if there is one.
    search() {
      const e = focused();
      if (!e?.matches("input:read-write") || !(widget.contains(e) || popup()?.parentElement.parentElement?.contains(e))) return false;
      e.select();
      return true;
    },

    // turn shows the list's first or next part, and says whether there is one.
    async turn(first) {
      const e = scroller();
      if (!e) return first;
      const before = e.scrollTop;
      e.scrollTo({ top: first ? 0 : before + e.clientHeight * 0.9, behavior: "instant" });
      await drawn();
      return first || e.scrollTop > before;
    },

    lacks: wanted => `it has no option ${JSON.stringify(wanted)}, only ${JSON.stringify([...seen].slice(0, 12))}`,

    isOpen() { return this.element.ariaExpanded === "true" && Boolean(popup()); },

    // verify says so if the control does not hold the choice. One that the page has replaced cannot tell.
    verify(wanted) {
      const e = this.element;
      const holds = !e.isConnected || (e === native ? e.value === chosen : shows(wanted));
      if (!holds) return `${name(e)} does not show ${JSON.stringify(wanted)} after it was chosen`;
    },
  });
}
