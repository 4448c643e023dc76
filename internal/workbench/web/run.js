// The agent's run for the field being edited, step by step. Tracing is slower than
// learning, so it is a request of its own, made only while this tab is in view.

import { Latest, post } from "./api.js";
import { diagram } from "./diagram.js";
import { $, callout, empty, fill, h } from "./dom.js";
import { state } from "./state.js";
import { learnRequest, taughtFields } from "./sync.js";

const traces = new Latest();
let traced = "";

export async function renderRun() {
  if (state.busy) return;
  const index = taughtFields().indexOf(state.field);
  const request = learnRequest();
  const key = JSON.stringify([index, request], (name, value) => (name === "source" ? state.pages.findIndex((page) => page.source === value) : value));
  if (key === traced) return;
  traced = key;
  const signal = traces.next();
  if (index < 0) return fill($("run"), empty("Give this field an example to see how the agent finds its selector."));
  fill($("run"), empty("Tracing the run…"));
  try {
    const { events, error } = await post("learn", { ...request, trace: true }, signal);
    const run = runsOf(events ?? [])[index];
    if (run?.steps.length) showStep(run, 0);
    else fill($("run"), callout("bad", error ?? "The agent took no step."));
  } catch (error) {
    if (!signal.aborted) fill($("run"), callout("bad", error.message));
  }
}

// runsOf parts the events into runs, which come in the order of the fields.
function runsOf(events) {
  const runs = [];
  for (const { event, graph, step, error } of events) {
    if (event === "start") runs.push({ graph, steps: [] });
    else if (event === "step") runs.at(-1).steps.push(step);
    else runs.at(-1).error = error;
  }
  return runs;
}

function showStep(run, index) {
  const step = run.steps[index];
  const button = ({ number, action }, i) =>
    h("button", { "aria-pressed": i === index, "data-key": `step${i}`, onclick: () => showStep(run, i) }, `${number} ${action}`);
  const part = (title, tag, text) => text && [h("h3", {}, title), h(tag, {}, text)];
  const args = Object.entries(step.args ?? {}).map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  fill($("run"),
    diagram(run.graph, step),
    h("div", { class: "steps", role: "group", "aria-label": "Steps" }, run.steps.map(button)),
    h("div", { class: "step" },
      step.refused && callout("warn", "The machine refused this step."),
      part(step.by ? `Thinking (${step.by})` : "Thinking", "p", step.thinking),
      part(step.action, "pre", args.join("\n")),
      part("What it saw", "pre", step.observation),
      run.error && callout("bad", run.error)));
}
