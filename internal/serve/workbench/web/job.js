// Running the recipe on the live site, and taking its table away.

import { post } from "./api.js";
import { $, callout, count, fill, h, toast } from "./dom.js";
import { plain } from "./messages.js";
import { askForPasswords } from "./passwords.js";
import { addResultTab, show } from "./results.js";
import { onChange, recipeOf, state, update } from "./state.js";
import { settled } from "./sync.js";

const formats = { csv: "CSV", xlsx: "Excel", sqlite: "SQLite" };
const shownProblems = 200;

let job = null; // {id, yaml, cancelling, progress}: the latest run, whose progress has an `end` once it is over
let view; // the tab's controls, made when it is first asked for

const running = () => Boolean(job) && !job.progress.end;

export function setUpJob() {
  document.head.append(h("link", { rel: "stylesheet", href: "job.css" }));
  const button = h("button", { id: "open-job", title: "Read the whole list from the site, and download the table", onclick: openTab }, "Run it…");
  $("job-tools").append(button);
  const offer = () => (button.hidden = !recipeOf());
  onChange(offer);
  offer();
  addEventListener("beforeunload", (event) => running() && event.preventDefault());
  addEventListener("pagehide", forget);
}

function openTab() {
  if (!view) {
    view = {
      address: h("input", { id: "job-address", "aria-label": "Address of the first page", placeholder: "Address of the first page", required: "", spellcheck: false }),
      limit: h("input", { id: "job-limit", type: "number", min: 1, placeholder: "all" }),
      parameters: h("div", { class: "job-parameters" }),
      button: h("button", { id: "job-button", class: "primary", onclick: () => running() && cancel() }),
      status: h("p", { id: "job-status", role: "status" }),
      downloads: h("div", { id: "job-downloads", class: "line", role: "group", "aria-label": "Download the table" }),
      problems: h("div", { id: "job-problems" }),
    };
    const onsubmit = (event) => {
      event.preventDefault();
      if (!running()) start();
    };
    addResultTab("job", "Run", draw).append(
      h("form", { onsubmit },
        view.parameters,
        h("div", { class: "line" }, view.address, h("label", { class: "check" }, "Pages", view.limit), view.button)),
      view.status, view.downloads, view.problems);
  }
  show("job");
  (view.address.value ? view.button : view.address).focus();
}

// runAndDownload gives the table of a recipe whose linked pages only a run can read.
export async function runAndDownload(as) {
  openTab();
  if (running()) return toast("The table can be downloaded here once the run has ended.");
  if (!view.address.form.checkValidity()) return toast("The linked pages have to be read from the site: fill in the boxes, and press Run.");
  const earlier = job;
  toast("Reading the list and its linked pages for the table…");
  await start();
  if (job !== earlier && ["finished", "limited"].includes(job.progress.end)) await download(as);
}

function draw() {
  // A box follows its default until the user types in it.
  view.address.defaultValue = state.doc.recipe?.url ?? state.pages.find((page) => !page.part && page.url)?.url ?? "";
  const parameters = state.doc.recipe?.parameters ?? {};
  if (view.drawnParameters !== JSON.stringify(parameters)) {
    view.drawnParameters = JSON.stringify(parameters);
    fill(view.parameters, Object.entries(parameters).map(([name, value]) =>
      h("label", { class: "check" }, name, h("input", { name, value: value ?? "", required: "" }))));
  }
  view.button.textContent = running() ? "Cancel" : "Run";
  view.button.type = running() ? "button" : "submit"; // so that Enter in a box never cancels
  view.button.disabled = !running() && !recipeOf();
  const stale = Boolean(job) && job.yaml !== state.doc.yaml;
  if (view.drawn?.progress === job?.progress && view.drawn?.stale === stale) return;
  view.drawn = { progress: job?.progress, stale };
  if (!job) return;

  const { end, pages, error, problems = [], notices = [] } = job.progress;
  fill(view.status, verdict(job.progress), " ", tally(job.progress));
  fill(view.downloads, end && pages > 0 && [
    h("span", { class: "faint" }, "Download"),
    Object.entries(formats).map(([as, label]) => h("button", { "data-key": as, onclick: () => download(as) }, label)),
  ]);
  fill(view.problems,
    error && callout("bad", plain(error)),
    stale && callout("warn", "The recipe has changed since this run began."),
    problems.slice(0, shownProblems).map(({ page, status, cause }) => callout(status === "suspect" ? "warn" : "bad", h("b", {}, `${status}: ${page}`), plain(cause))),
    problems.length > shownProblems && h("p", {}, `${count(problems.length - shownProblems, "more page")} not ok: see the table’s status column.`),
    notices.map((notice) => h("p", { class: "faint" }, notice)));
}

function verdict({ end, problems }) {
  if (!end) return [h("span", { class: "spinner" }), job.cancelling ? " Cancelling…" : " Running…"];
  const [tone, text] = {
    finished: problems?.length ? ["warn", "Not complete"] : ["good", "Finished"],
    limited: ["warn", "Stopped at the limit"],
    cancelled: ["warn", "Cancelled"],
    failed: ["bad", "Failed"],
  }[end];
  return h("span", { class: `badge ${tone}` }, text);
}

function tally({ pages = 0, followed = 0, records = 0, problems = [] }) {
  const linked = followed ? ` and ${count(followed, "followed page")}` : "";
  return `${count(records, "record")} from ${count(pages, "page")}${linked}${problems.length ? `, ${problems.length} not ok` : ""}`;
}

function report(run, progress) {
  run.progress = progress;
  draw();
}

async function start() {
  await settled();
  const url = view.address.value.trim();
  const { recipe, yaml } = state.doc;
  try {
    if (!/^(https?:\/\/|\{\{)/i.test(url)) throw new Error("Enter the whole address of the list’s first page, with http:// or https://.");
    await askForPasswords(recipe, url);
  } catch (error) {
    update({ problem: error.message });
    return;
  }
  if (running()) return;
  forget();
  const run = (job = { yaml, progress: {} });
  update({ problem: "" });
  try {
    const parameters = Object.fromEntries([...view.parameters.querySelectorAll("input")].map((input) => [input.name, input.value]));
    run.id = (await post("job", { recipe: yaml, url, pages: Number(view.limit.value), parameters })).id;
    if (run.cancelling) await cancel();
    await watch(run);
  } catch (error) {
    report(run, { end: "failed", error: error.message });
  }
}

const send = (route, options) =>
  fetch(`ui/${route}`, { method: "POST", headers: { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.getItem("token")}` }, ...options });

// watch keeps the run going: the server stops it as soon as this request ends.
async function watch(run) {
  try {
    const lines = (await send(`job/watch?id=${run.id}`)).body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", read; !(read = await lines.read()).done; ) {
      const whole = (rest + read.value).split("\n");
      rest = whole.pop();
      if (whole.length) report(run, JSON.parse(whole.at(-1)));
    }
  } catch {
    // A run that has no end is told of below.
  }
  if (!run.progress.end) throw new Error("The run was cut off. Is “cssleuth ui” still running?");
}

async function cancel() {
  job.cancelling = true;
  report(job, { ...job.progress });
  if (job.id) await post("job/cancel", { id: job.id }).catch((error) => update({ problem: error.message }));
}

// forget lets the server drop the latest run's table.
function forget() {
  if (job?.id) send("job/cancel", { body: JSON.stringify({ id: job.id, forget: true }), keepalive: true }).catch(() => {});
}

async function download(as) {
  try {
    const { name, type, data, notes } = await post("job/file", { id: job.id, as });
    const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(data), (character) => character.charCodeAt(0))], { type }));
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    toast([`Downloaded ${name}.`, ...notes].join(" "));
  } catch (error) {
    update({ problem: `Could not download: ${error.message}` });
  }
}
