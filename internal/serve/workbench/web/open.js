// Opening pages and recipes: by address, from files, and by dropping.

import { Latest, post } from "./api.js";
import { openRecipe } from "./document.js";
import { $, toast } from "./dom.js";
import { state, update } from "./state.js";
import { reapply } from "./sync.js";

const openings = new Latest();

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
  $("open-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = $("address").value.trim();
    if (/^(file:|[/~.]|[a-z]:\\)/i.test(typed)) {
      update({ problem: "That is a file. Choose it with “Saved page…”, or drop it here." });
      return;
    }
    const scheme = /^(localhost|[\d.]+|\[.*\])(:|\/|$)/.test(typed) ? "http" : "https";
    const url = typed.includes("://") ? typed : `${scheme}://${typed}`;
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
    openings.next();
    update({ loading: "" });
  });
}

// openLaunchPage opens the SOURCE of the command line, if there was one.
export const openLaunchPage = () => opening("the page", (signal) => openPage({ launch: true }, signal));

async function opening(name, work) {
  const signal = openings.next();
  update({ loading: `Opening ${name}…`, problem: "" });
  try {
    await work(signal);
  } catch (error) {
    // The server names an address that it cannot reach.
    if (!signal.aborted) state.problem = error.code === "unreachable" ? error.message : `Could not open ${name}: ${error.message}`;
  }
  if (!signal.aborted) update({ loading: "" });
}

function openFiles(files) {
  if (!files.length) return;
  opening(files.map((file) => file.name).join(", "), async (signal) => {
    for (const file of files) {
      if (await isRecipe(file)) await openRecipeFile(file);
      else await openPage({ name: file.name, data: await base64(file) }, signal);
    }
  });
}

// A rendered fixture may be JSON too, but only a recipe has fields.
async function isRecipe(file) {
  if (!/\.json$/i.test(file.name)) return /\.ya?ml$/i.test(file.name);
  return "fields" in Object(JSON.parse(await file.text()));
}

export function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

async function openPage(request, signal) {
  const opened = await post("open", request, signal);
  if (opened.source) addPage(opened);
}

// addPage shows an answer of /ui/open as a tab. `part` names the link field that leads to it.
export function addPage(opened, { part = "" } = {}) {
  const page = { ...opened, id: crypto.getRandomValues(new Uint32Array(2)).join("-"), part };
  update({ pages: [...state.pages, page], page });
  reapply();
  $("stage").focus({ focusVisible: false });
  return page;
}

async function openRecipeFile(file) {
  if (!(await openRecipe(file.name, await file.text())) || state.page) return;
  $("address").value = state.doc.recipe.url ?? "";
  $("address").focus();
  toast("The recipe is open. Now open a page to try it on.");
}
