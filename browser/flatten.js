// Lists a document's nodes in order, each with its parent's index. A flat list has
// no depth limit, and unlike HTML it keeps trees that only a script can build.
// `given` holds the closed shadow roots and the elements that own frames.
function (selector, ...given) {
  // A form's controls hide its properties of the same name.
  const getter = (type, name) => {
    const { get } = Object.getOwnPropertyDescriptor(type.prototype, name);
    return node => get.call(node);
  };
  const [nodeType, lastChild, previousSibling] =
    ["nodeType", "lastChild", "previousSibling"].map(name => getter(Node, name));
  const [localName, namespaceURI, attributes, shadowRoot] =
    ["localName", "namespaceURI", "attributes", "shadowRoot"].map(name => getter(Element, name));
  const { checkVisibility, hasAttributes } = Element.prototype;

  const foreign = { "http://www.w3.org/2000/svg": "svg", "http://www.w3.org/1998/Math/MathML": "math" };
  const closedRoots = new Map(given.filter(node => node instanceof ShadowRoot).map(root => [root.host, root]));
  const indexes = this instanceof Map ? this : new Map(); // a caller may keep the elements
  const nodes = [];

  const isShown = (element, name, parent) => {
    if (!checkVisibility || checkVisibility.call(element, { visibilityProperty: true })) return true;
    if (!parent.shown) return false;
    // These are displayed without a box of their own.
    const style = getComputedStyle(element);
    const boxless = style.display === "contents" || name === "option" || name === "optgroup";
    return boxless && style.display !== "none" && style.visibility === "visible";
  };

  // What a person sees and the markup does not say. A password stays in the browser.
  const noteState = (element, entry) => {
    if (element instanceof HTMLOptionElement) {
      const noneChosen = element.closest("select")?.selectedIndex < 0;
      if (element.selected !== element.defaultSelected || noneChosen) entry.checked = element.selected;
    } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      const secret = /password|file|one-time-code|cc-number|cc-csc/i.test(`${element.type} ${element.getAttribute("autocomplete")}`);
      if (element.type === "checkbox" || element.type === "radio") {
        if (element.checked !== element.defaultChecked) entry.checked = element.checked;
      } else if (!secret && element.value !== element.defaultValue) entry.value = element.value;
    } else if (entry.shown && lastChild(element)) {
      entry.struck = getComputedStyle(element).textDecorationLine.includes("line-through") || undefined;
    }
  };

  for (const stack = [[document, 0]]; stack.length > 0; ) {
    const [node, parent] = stack.pop();
    const index = nodes.length;
    const entry = { type: nodeType(node), parent };
    switch (entry.type) {
      case Node.ELEMENT_NODE: {
        indexes.set(node, index);
        entry.data = localName(node);
        entry.space = foreign[namespaceURI(node)];
        entry.shown = isShown(node, entry.data, nodes[parent]);
        noteState(node, entry);
        if (hasAttributes.call(node)) {
          entry.attrs = Array.from(attributes(node), a => [a.prefix ?? "", a.localName, a.value]);
        }
        const root = shadowRoot(node) ?? closedRoots.get(node);
        if (root) stack.push([root, index]);
        break;
      }
      case Node.DOCUMENT_NODE:
      case Node.DOCUMENT_FRAGMENT_NODE:
        entry.shown = nodes[parent]?.shown ?? true;
        break;
      case Node.DOCUMENT_TYPE_NODE:
        entry.data = node.name;
        if (node.publicId) entry.attrs = [["", "public", node.publicId], ["", "system", node.systemId]];
        break;
      default:
        entry.data = node.data;
    }
    nodes.push(entry);
    for (let child = lastChild(node); child; child = previousSibling(child)) stack.push([child, index]);
  }

  const tree = {
    url: document.URL.startsWith("about:") ? document.baseURI : document.URL,
    base: document.baseURI,
    charset: document.characterSet,
    quirks: document.compatMode === "BackCompat",
    nodes,
    given: given.map(node => indexes.get(node) ?? 0),
  };
  if (selector !== null) {
    try {
      tree.matches = Array.from(document.querySelectorAll(selector), element => indexes.get(element));
    } catch {
      tree.rejected = true;
    }
  }
  return JSON.stringify(tree);
}
