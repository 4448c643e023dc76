// Runs before a page's own scripts, and reports what the page is still doing.
(() => {
  const { apply } = Reflect;
  const { Map, Set, WeakSet } = window;
  const { toString } = Function.prototype;
  const { querySelectorAll } = Document.prototype;

  const timers = new Map(); // pending, by id
  const paints = new Map();
  const fired = new Set(); // kinds of timer that have run since the page last grew

  // A chain of timeouts makes a new function each time, so a kind goes by source.
  const kind = timer =>
    (timer.kind ??= Math.round(Math.log2(timer.delay + 1)) + apply(toString, timer.callback, []));

  const track = (name, pending, once) => {
    window[name] = new Proxy(window[name], {
      apply(schedule, self, args) {
        const [callback, delay, ...rest] = args;
        if (typeof callback !== "function") return apply(schedule, self, args);
        const timer = { callback, delay: Math.max(0, Number(delay) || 0) };
        const run = function (...values) {
          if (once) pending.delete(id);
          fired.add(kind(timer));
          return apply(callback, this, values);
        };
        const id = apply(schedule, self, [run, delay, ...rest]);
        pending.set(id, timer);
        return id;
      },
    });
  };
  const untrack = (name, pending) => {
    window[name] = new Proxy(window[name], {
      apply(cancel, self, args) {
        pending.delete(args[0]);
        return apply(cancel, self, args);
      },
    });
  };
  track("setTimeout", timers, true);
  track("setInterval", timers, false);
  track("requestAnimationFrame", paints, true);
  untrack("clearTimeout", timers);
  untrack("clearInterval", timers);
  untrack("cancelAnimationFrame", paints);

  // The page grows when it has more elements than ever, or when the content of an
  // element changes for the first time. A clock or a carousel soon does neither.
  let growth = 0;
  let mostElements = -1;
  const changed = new WeakSet();
  const grow = () => {
    growth++;
    fired.clear();
  };
  const observer = new MutationObserver(records => {
    for (const { type, target } of records) {
      const parent = type === "childList" ? target : target.parentNode;
      if (parent && !changed.has(parent)) {
        changed.add(parent);
        grow();
      }
    }
  });
  const watch = root => observer.observe(root, { childList: true, characterData: true, subtree: true });
  addEventListener("DOMContentLoaded", () => watch(document));

  const shadowRoots = [];
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host, args) {
      const root = apply(attach, host, args);
      shadowRoots.push(root);
      watch(root);
      return root;
    },
  });

  const report = () => {
    let elements = apply(querySelectorAll, document, ["*:not(script)"]).length;
    for (const root of shadowRoots) {
      if (root.isConnected) elements += root.querySelectorAll("*").length;
    }
    if (elements > mostElements) {
      mostElements = elements;
      grow();
    }
    const state = { document: performance.timeOrigin, parsed: document.readyState !== "loading", growth };
    const note = (key, delay) => (state[key] = Math.min(state[key] ?? delay, delay));
    for (const timer of [...timers.values(), ...paints.values()]) {
      note(fired.has(kind(timer)) ? "repeatedTimer" : "timer", timer.delay);
    }
    for (const meta of apply(querySelectorAll, document, ['meta[http-equiv="refresh" i]'])) {
      const seconds = parseFloat(meta.content);
      if (seconds * 1000 + 1000 > performance.now()) note("timer", seconds * 1000);
    }
    for (let i = 0; i < window.length; i++) {
      try {
        const frame = window[i].__cssleuthProbe();
        state.growth += frame.growth;
        for (const key of ["timer", "repeatedTimer"]) if (key in frame) note(key, frame[key]);
      } catch {
        // A frame of another origin is known only by its requests.
      }
    }
    return state;
  };
  Object.defineProperty(window, "__cssleuthProbe", { value: report });
})();
