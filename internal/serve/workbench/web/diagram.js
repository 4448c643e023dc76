// A state machine as a row of boxes: forward moves run straight, others arch.

import { svg } from "./dom.js";

const box = { width: 74, height: 36, pitch: 138, top: 46 };
const middle = box.top + box.height / 2;
const bottom = box.top + box.height;

// diagram draws a graph, and lights up a step's move and the state it led to.
export function diagram({ states, edges }, step) {
  const column = (name) => states.findIndex((state) => state.name === name);
  const moves = Map.groupBy(edges, (edge) => `${edge.from} ${edge.to}`);
  const width = (states.length - 1) * box.pitch + box.width;
  const label = `Step ${step.number}: ${step.action}, from ${step.from} to ${step.to}`;
  return svg("svg", { class: "diagram", viewBox: `-10 0 ${width + 20} 152`, role: "img", "aria-label": label },
    [...moves.values()].map((same) => {
      const { from, to } = same[0];
      const now = !step.refused && from === step.from && to === step.to;
      return arrow(route(column(from), column(to)), same.map((edge) => edge.action).join(", "), now);
    }),
    states.map(({ name }, i) => stateBox(name, i, name === step.to)));
}

const centre = (column) => column * box.pitch + box.width / 2;

// route returns a move's path, its tip with an angle, and where its label stands.
function route(from, to) {
  const [a, b] = [centre(from), centre(to)];
  if (from === to) {
    return { path: `M${a - 12} ${box.top} c-4 -30 28 -30 24 0`, tip: [a + 12, box.top, 90], label: [a, box.top - 28] };
  }
  if (to === from + 1) {
    const end = b - box.width / 2;
    return { path: `M${a + box.width / 2} ${middle} H${end}`, tip: [end, middle, 0], label: [(a + b) / 2, middle - 7] };
  }
  const span = Math.abs(from - to);
  const inset = Math.sign(b - a) * (span === 1 ? 16 : -20);
  const depth = 22 + 42 * (span - 1);
  return {
    path: `M${a + inset} ${bottom} C${a + inset} ${bottom + depth} ${b - inset} ${bottom + depth} ${b - inset} ${bottom}`,
    tip: [b - inset, bottom, -90],
    label: [(a + b) / 2, bottom + 0.75 * depth + 12],
  };
}

function arrow({ path, tip: [x, y, angle], label }, text, now) {
  return svg("g", { class: now ? "edge now" : "edge" },
    svg("path", { d: path }),
    svg("polygon", { points: "0,0 -7,-3.5 -7,3.5", transform: `translate(${x} ${y}) rotate(${angle})` }),
    svg("text", { x: label[0], y: label[1], "font-size": 10 }, text));
}

function stateBox(name, column, now) {
  const [first, ...rest] = name.split("_");
  const lines = rest.length ? [first, rest.join("_")] : [first];
  return svg("g", { class: now ? "state now" : "state" },
    svg("rect", { x: column * box.pitch, y: box.top, width: box.width, height: box.height, rx: 8 }),
    lines.map((line, i) => svg("text", { x: centre(column), y: middle + 3.5 + 12 * i - 6 * (lines.length - 1) }, line)));
}
