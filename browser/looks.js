// Lists what decides a document's looks and is not in its tree, in the form of inert.Live.
function (...closed) {
  const closedRoots = new Map(closed.map(root => [root.host, root]));
  // A form's controls hide its properties of the same name.
  const localName = Object.getOwnPropertyDescriptor(Element.prototype, "localName").get;
  const written = sheet => Array.from(sheet.cssRules, rule => rule.cssText).join("\n");

  // The browser's spelling of a rule can lose parts, so a sheet's own text is preferred.
  const changed = style => {
    const parsed = new CSSStyleSheet();
    parsed.replaceSync(style.textContent);
    const kept = Array.from(style.sheet.cssRules).filter(rule => rule.type !== CSSRule.IMPORT_RULE);
    return written(parsed) !== written({ cssRules: kept });
  };

  const read = root => {
    const live = { rules: {}, images: {}, inner: {}, adopted: [] };
    const counts = new Map();
    for (const sheet of root.adoptedStyleSheets) {
      if (!sheet.disabled) live.adopted.push(written(sheet));
    }
    for (const element of root.querySelectorAll("*")) {
      const name = localName.call(element).toLowerCase();
      const count = counts.get(name) ?? 0;
      const key = `${name} ${count}`;
      counts.set(name, count + 1);
      if (name === "form") continue;
      try {
        if (element.sheet?.disabled) live.rules[key] = "";
        else if (name === "style" && element.sheet && changed(element)) live.rules[key] = written(element.sheet);
        else if (name === "link" && element.sheet && element.href.startsWith("blob:")) live.rules[key] = written(element.sheet);
        else if (name === "img" && element.currentSrc) live.images[key] = element.currentSrc;
        const inner = element.shadowRoot ?? closedRoots.get(element) ?? element.contentDocument;
        if (inner) live.inner[key] = read(inner);
      } catch {
        // What belongs to another origin is drawn from its tree alone.
      }
    }
    return live;
  };
  return JSON.stringify(read(document));
}
