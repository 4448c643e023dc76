// A folder of recipes: which of them fail, and their repairs.

import { Latest, post } from "./api.js";
import { $, callout, count, empty, fill, h, showIf } from "./dom.js";
import { proposalView } from "./folder-repair.js";
import { openFile, setUpFileSaving } from "./folder-save.js";
import { base64 } from "./open.js";
import { askForPasswords } from "./passwords.js";
import { state, update } from "./state.js";

const tasks = new Latest();
let listing = null; // the answer of /ui/folder; a recipe gains `live`, its live checks, and `asking`
let dialog;

export function setUpFolder() {
  document.head.append(h("link", { rel: "stylesheet", href: "folder.css" }));
  $("choose-recipe").after(h("button", { id: "choose-folder", class: "quiet", onclick: showAgain }, "Folder…"));
  setUpFileSaving();
  openLaunchFolder();
  addEventListener("hashchange", () => listing || openLaunchFolder());
}

async function openLaunchFolder() {
  try {
    const answer = await post("folder", { launch: true });
    if (!answer.folder) return;
    show();
    take(answer);
  } catch (error) {
    if (error.code) update({ problem: error.message }); // other failures are told by the launch's page
  }
}

function show() {
  dialog ??= document.body.appendChild(build());
  if (!dialog.open) dialog.showModal();
}

// showAgain checks the folder anew, since a recipe may have been saved meanwhile.
function showAgain() {
  show();
  if (listing && !$("folder-list").hidden) task("Checking the fixtures…", (signal) => list(listing.folder, signal));
}

function build() {
  const mine = (event) => event.stopPropagation(); // such as Ctrl+Z, which must not reach the recipe behind
  const onsubmit = (event) => {
    event.preventDefault();
    task("Checking the fixtures…", (signal) => list($("folder-path").value, signal));
  };
  return h("dialog", { id: "folder", "aria-labelledby": "folder-title", onkeydown: mine, onclose: cancel },
    h("header", { class: "line" },
      h("h2", { id: "folder-title" }, "Recipes"),
      h("form", { class: "line", onsubmit },
        h("input", { id: "folder-path", "aria-label": "Path of a folder of recipes", placeholder: "The path of a folder, such as ~/recipes", spellcheck: "false", required: "" }),
        h("button", { id: "folder-check" }, "Check")),
      h("button", { id: "folder-close", class: "quiet", onclick: () => dialog.close() }, "Close")),
    h("div", { id: "folder-status", class: "line", role: "status" }),
    h("div", { id: "folder-error", class: "callout bad", role: "alert", hidden: "" }),
    h("div", { id: "folder-list", tabindex: -1 }, empty("Open a folder to see which of its recipes fail.")),
    h("div", { id: "folder-repair", hidden: "" }));
}

function cancel() {
  tasks.next();
  fill($("folder-status"));
}

// task runs one thing at a time. What the work returns is told.
async function task(label, work) {
  const signal = tasks.next();
  showIf($("folder-error"));
  fill($("folder-status"), h("span", { class: "spinner" }), label, h("button", { class: "link", onclick: cancel }, "Cancel"));
  try {
    const told = await work(signal);
    if (!signal.aborted) fill($("folder-status"), told);
  } catch (error) {
    if (signal.aborted) return;
    fill($("folder-status"));
    showIf($("folder-error"), error.message);
  }
}

const list = async (folder, signal) => take(await post("folder", { folder }, signal));

function take(answer) {
  // A live check holds for as long as the file is the same.
  const before = listing?.folder === answer.folder ? listing.recipes : [];
  for (const recipe of answer.recipes) {
    recipe.live = before.find((old) => old.name === recipe.name && old.digest === recipe.digest)?.live;
  }
  listing = answer;
  $("folder-path").value = answer.folder;
  showList();
}

const fileOf = ({ name, digest }) => ({ folder: listing.folder, name, digest });
const failed = (checks) => checks?.find((check) => check.failed);
const fails = (recipe) => failed(recipe.checks) || failed(recipe.live);
const unchecked = (recipe) => [...recipe.checks, ...(recipe.live ?? [])].every((check) => check.status === "skipped");

function showList(focusOn) {
  showIf($("folder-repair"));
  $("folder-list").hidden = false;
  drawList();
  if (focusOn) ($("folder-list").querySelector(`[data-key="${CSS.escape(`edit ${focusOn.name}`)}"]`) ?? $("folder-list")).focus();
}

function drawList() {
  const { recipes } = listing;
  const skipped = recipes.filter(unchecked).length;
  fill($("folder-list"),
    h("div", { class: "line" },
      h("p", { id: "folder-summary" }, `${count(recipes.length, "recipe")}, ${recipes.filter(fails).length} failing`, skipped && `, ${skipped} not checked`),
      recipes.some((recipe) => recipe.url) && h("button", { id: "folder-live", "data-key": "all", onclick: checkAllLive }, "Check all live")),
    h("ul", {}, recipes.map(row)));
}

function row(recipe) {
  const button = (action, label, onclick) =>
    h("button", { "data-key": `${action} ${recipe.name}`, "data-action": action, "aria-label": `${label}: ${recipe.name}`, onclick }, label);
  const live = (work) => () => (recipe.steps ? ask(recipe, work) : work(recipe));
  const troubles = [...recipe.checks, ...(recipe.live ?? [])].filter((check) => check.failed);
  return h("li", { "data-name": recipe.name },
    h("div", { class: "line" },
      h("b", { title: recipe.url ?? "" }, recipe.name),
      badge(recipe.digest ? "fixtures" : "file", recipe.checks),
      recipe.live ? badge("live", recipe.live) : recipe.steps && h("span", { class: "faint" }, "has steps"),
      recipe.digest && h("span", { class: "line actions" },
        recipe.url && button("live", "Check live", live(checkLive)),
        recipe.url && fails(recipe) && button("repair", "Repair on the live page", live(repairLive)),
        button("saved", "Repair on a saved page…", () => (recipe.follows ? ask(recipe, "part") : chooseSaved(recipe))),
        button("edit", "Edit", () => edit(recipe)))),
    recipe.asking && question(recipe),
    troubles.map((check) => h("pre", {}, [check.page, ...(check.details ?? [])].filter(Boolean).join("\n"))));
}

function badge(subject, checks) {
  const { status } = failed(checks) ?? checks.find((check) => check.status !== "skipped") ?? { status: "none" };
  return h("span", { class: `badge ${failed(checks) ? "bad" : status === "none" ? "warn" : "good"}` }, `${subject}: ${status}`);
}

function ask(recipe, asking) {
  for (const other of listing.recipes) other.asking = other === recipe && asking;
  showList(recipe);
  $("folder-list").querySelector(".callout button")?.focus();
}

// question asks before steps are taken, or which of a recipe's pages a saved one is.
function question(recipe) {
  const { asking } = recipe;
  const answer = (action, label, act) => h("button", { "data-action": action, onclick: () => (ask(recipe, null), act?.()) }, label);
  const no = answer("no", "Cancel");
  if (asking === "part") {
    return callout("warn", "Which page did you save?", h("div", { class: "line" },
      answer("part", "The first page", () => chooseSaved(recipe)),
      recipe.follows.map((link) => answer("part", `One that “${link}” leads to`, () => chooseSaved(recipe, link))), no));
  }
  return callout("warn", `These steps would be taken on ${recipe.url}. They may save or delete something.`,
    h("ol", {}, recipe.steps.map((step) => h("li", {}, step))),
    h("div", { class: "line" }, no, answer("yes", "Take the steps", () => asking(recipe, true))));
}

const logIn = ({ url, secrets = [] }, signal) => askForPasswords({ url, steps: secrets.map((secret) => ({ secret })) }, url, signal);

async function loadLive(recipe, agreed, signal) {
  await logIn(recipe, signal);
  recipe.live = (await post("folder/live", { ...fileOf(recipe), take_steps: agreed }, signal)).checks;
}

function checkLive(recipe, agreed) {
  task(`Checking ${recipe.name} on its site…`, async (signal) => {
    await loadLive(recipe, agreed, signal);
    drawList();
  });
}

function checkAllLive() {
  task("Checking the live pages…", async (signal) => {
    const reachable = listing.recipes.filter((recipe) => recipe.url);
    for (const recipe of reachable.filter(({ steps }) => !steps)) {
      try {
        await loadLive(recipe, false, signal);
      } catch (error) {
        signal.throwIfAborted();
        recipe.live = [{ status: "not run", failed: true, details: [error.message] }];
      }
      drawList();
    }
    const left = reachable.filter(({ steps }) => steps).length;
    return left ? `Left out ${count(left, "recipe")} with steps, which may save or delete. Check each by itself.` : "The live pages are checked.";
  });
}

const repairLive = (recipe, agreed) => repair(recipe, (signal) => logIn(recipe, signal).then(() => ({ take_steps: agreed })));

function chooseSaved(recipe, follow) {
  const onchange = ({ target: { files: [file] } }) =>
    file && repair(recipe, async () => ({ page: { name: file.name, data: await base64(file), follow } }));
  $("folder-file")?.remove();
  dialog.appendChild(h("input", { id: "folder-file", type: "file", hidden: "", onchange })).click();
}

function repair(recipe, source) {
  const file = fileOf(recipe);
  task(`Looking for the fields of ${recipe.name}…`, async (signal) => {
    const proposal = await post("folder/repair", { ...file, ...(await source(signal)) }, signal);
    const accept = (keepPage) => task("Saving…", async (signal) => {
      const { notices = [] } = await post("folder/accept", { ...file, mended: proposal.mended, fixture: keepPage ? proposal.fixture : undefined }); // a write is not called back
      await list(file.folder, signal);
      showList(recipe);
      return [`${recipe.name} is repaired and saved.`, ...notices].join(" ");
    });
    const reject = () => task("", () => (showList(recipe), `${recipe.name} is left as it was.`));
    $("folder-list").hidden = true;
    showIf($("folder-repair"), proposalView(recipe.name, proposal, accept, reject));
    $("folder-repair").querySelector("h3").focus();
  });
}

function edit(recipe) {
  task(`Opening ${recipe.name}…`, async (signal) => {
    const { text, digest } = await post("folder/text", fileOf(recipe), signal);
    dialog.close();
    if (!(await openFile({ ...fileOf(recipe), digest }, text)) || state.page) return;
    $("address").value = recipe.url ?? "";
    $("address").focus();
  });
}
