// Returns the box, in page coordinates, of the element at the end of each path. A
// step is a position among child elements, or -1 to enter a shadow root or frame.
// Where a path cannot enter, its box is the host's.
function (paths) {
  const box = path => {
    let [node, x, y] = [document, scrollX, scrollY];
    for (const step of path) {
      if (step >= 0) {
        node = node.children[step];
        if (!node) return [];
      } else if (node.shadowRoot) {
        node = node.shadowRoot;
      } else if (node.contentDocument) {
        const frame = node.getBoundingClientRect();
        [node, x, y] = [node.contentDocument, x + frame.left + node.clientLeft, y + frame.top + node.clientTop];
      } else {
        break;
      }
    }
    const r = node.getBoundingClientRect?.();
    return r?.width || r?.height ? [[r.left + x, r.top + y, r.right + x, r.bottom + y]] : [];
  };
  return JSON.stringify(paths.flatMap(box));
}
