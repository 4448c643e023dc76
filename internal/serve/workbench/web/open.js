// Opening pages and recipes: by address, from files, and by dropping.

import { openRecipe } from "./document.js";
import { $, toast } from "./dom.js";
import { openWithSteps } from "./live.js";
import { state, update } from "./state.js";
import { reapply } from "./sync.js";

const openings = new Map(); // the name of each thing that is being opened, by its controller
let typing = false; // an address, since the last was entered

export const dropListeners = {
  dragover(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  },
  dragleave: () => document.body.classList.remove("dropping"),
  drop(event) {
    document.body.classList.remove("dropping");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    openFiles([...event.dataTransfer.files]);
  },
};

export function setUpOpening() {
  for (const [type, listener] of Object.entries(dropListeners)) document.addEventListener(type, listener);
  $("address").addEventListener("input", () => (typing = true));
  $("address").addEventListener("blur", () => (typing = false));
  $("open-form").addEventListener("submit", (event) => {
    event.preventDefault();
    typing = false;
    const typed = $("address").value.trim();
    if (/^(file:|[/~.]|[a-z]:\\)/i.test(typed)) {
      update({ problem: "That is a file. Choose it with “Saved page…”, or drop it here." });
      return;
    }
    const scheme = /^(localhost|[\d.]+|\[.*\])(:|\/|$)/.test(typed) ? "http" : "https";
    const url = typed.includes("://") ? typed : `${scheme}://${typed}`;
    if ([...openings.values()].includes(url)) return;
    update({ problem: "" });
    opening(url, (signal) => openPage({ url }, signal));
  });
  for (const [button, input] of [["choose-page", "files"], ["choose-first", "files"], ["choose-recipe", "recipe-file"]]) {
    $(button).addEventListener("click", () => $(input).click());
  }
  for (const input of [$("files"), $("recipe-file")]) {
    input.addEventListener("change", () => {
      openFiles([...input.files]);
      input.value = "";
    });
  }
  $("cancel").addEventListener("click", () => {
    for (const controller of openings.keys()) controller.abort();
    update({ loading: "" });
  });
}

// openLaunchPage opens the SOURCE of the command line, if there was one.
export const openLaunchPage = () => opening("the page", (signal) => openPage({ launch: true }, signal));

// opening leaves other openings, and what they have to say, alone.
export async function opening(name, work) {
  const controller = new AbortController();
  const loading = () => (openings.size ? `Opening ${[...openings.values()].join(", ")}…` : "");
  openings.set(controller, name);
  update({ loading: loading() });
  try {
    await work(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) report(failureOf(name, error));
  }
  openings.delete(controller);
  update({ loading: loading() });
}

// The server names an address that it cannot reach.
const failureOf = (name, error) => (error.code === "unreachable" ? error.message : `Could not open ${name}: ${error.message}`);

const report = (...problems) => update({ problem: [...new Set([state.problem, ...problems])].filter(Boolean).join("\n") });

function openFiles(files) {
  if (!files.length) return;
  update({ problem: "" });
  opening(files.map((file) => file.name).join(", "), async (signal) => {
    const failures = []; // They wait, since opening a recipe clears the message.
    for (const file of files) {
      try {
        if (await isRecipe(file)) await openRecipeFile(file);
        else await openPage({ name: file.name, data: await base64(file) }, signal);
        failures.push(state.problem);
      } catch (error) {
        failures.push(failureOf(file.name, error instanceof DOMException ? unreadable : error));
      }
      signal.throwIfAborted();
    }
    state.problem = "";
    report(...failures);
  });
}

const unreadable = new Error("it cannot be read. If it is a folder, drop the files that are in it.");

// Other JSON goes to the server, which says what it is.
async function isRecipe(file) {
  if (!/\.json$/i.test(file.name)) return /\.ya?ml$/i.test(file.name);
  const text = await file.text();
  try {
    return "fields" in Object(JSON.parse(text));
  } catch {
    return text.includes('"fields"');
  }
}

export function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(file.size ? reader.result.split(",").at(-1) : "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

async function openPage(request, signal) {
  const opened = await openWithSteps(request, signal);
  if (opened.source) addPage(opened);
}

// addPage shows an answer of /ui/open as a tab. `part` names the link field that leads to it.
export function addPage(opened, { part = "" } = {}) {
  const page = { ...opened, id: crypto.getRandomValues(new Uint32Array(2)).join("-"), part };
  update({ pages: [...state.pages, page], page });
  reapply();
  if (!typing) $("stage").focus({ focusVisible: false });
  return page;
}

async function openRecipeFile(file) {
  if (!(await openRecipe(file.name, await file.text())) || state.page) return;
  $("address").value = state.doc.recipe.url ?? "";
  $("address").focus();
  toast("The recipe is open. Now open a page to try it on.");
}
