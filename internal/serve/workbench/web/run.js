// The agent's run for the field being edited, step by step. Tracing is slower than
// learning, so it is a request of its own, made only while this tab is in view.

import { Latest, post } from "./api.js";
import { diagram } from "./diagram.js";
import { $, callout, empty, fill, h } from "./dom.js";
import { state } from "./state.js";
import { learnRequest } from "./rules.js";

const traces = new Latest();
let traced = "";

export async function renderRun() {
  if (state.busy) return;
  const { name, edited } = state.field;
  const request = learnRequest(state.doc, name);
  const key = JSON.stringify({ ...request, edited, samples: request.samples?.map(({ name }) => name), pages: request.pages.map((page) => ({ ...page, source: page.source.name })) });
  if (key === traced) return;
  traced = key;
  const signal = traces.next();
  if (edited) return fill($("run"), empty("This selector was typed or chosen by hand, so the agent had no part in it."));
  if (!request.pages.length) return fill($("run"), empty("Give this field an example to see how the agent finds its selector."));
  fill($("run"), empty("Tracing the run…"));
  try {
    const { events = [], error } = await post("learn", { ...request, trace: true }, signal);
    const steps = events.flatMap((event) => event.step ?? []);
    if (steps.length) showStep({ graph: events[0].graph, steps, error }, 0);
    else fill($("run"), callout("bad", error ?? "The agent took no step."));
  } catch (error) {
    if (!signal.aborted) fill($("run"), callout("bad", error.message));
  }
}

function showStep(run, index) {
  const step = run.steps[index];
  const button = ({ action }, i) =>
    h("button", { "aria-pressed": i === index, "data-key": `step${i}`, onclick: () => showStep(run, i) }, `${i + 1} ${action}`);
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
