// Keeping the work across reloads and launches. A tab saves under an id of its own, so
// work that it takes up from another is copied at the first change, never overwritten.

import { post } from "./api.js";
import { restore, snapshot } from "./document.js";
import { $, empty, fill, h, toast } from "./dom.js";
import { onChange, state, update } from "./state.js";

const longText = 32_000; // characters, from which a text is sent once and not at each save
const pause = 150; // ms from a change to its saving
const retryPause = 5000;

const newKey = () => [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

// A duplicated tab has a copy of the session, so only a reload may go on with its id.
const arrival = performance.getEntriesByType("navigation")[0]?.type;
let id = ownId((arrival === "reload" && sessionStorage.getItem("own work")) || newKey());
if (arrival === "navigate") sessionStorage.removeItem("work"); // It may be a launch on another page.

function ownId(key) {
  sessionStorage.setItem("own work", key);
  return key;
}

let saves = true; // unless the server has no folder for it
let keys = new Map(); // of the long texts
let kept = null; // the work as last saved or taken up
let timer = null;
let saving = null;
let leaving = false;

const failure = h("div", { id: "unsaved", class: "banner", role: "alert", hidden: "" });
const works = h("div", { id: "works" });
const opener = h("button", { id: "show-works", class: "quiet", hidden: "", onclick: showWorks }, "Work…");
const dialog = h("dialog", { id: "work-dialog", "aria-labelledby": "work-title" },
  h("h2", { id: "work-title" }, "Saved work"),
  h("p", { class: "faint" }, "Your work and its pages are saved on this computer as you go, for you alone."),
  works,
  h("div", { class: "line" },
    h("button", { id: "start-afresh", onclick: () => leaveFor(null) }, "Start afresh"),
    h("button", { id: "close-works", autofocus: "", onclick: () => dialog.close() }, "Close")));

const isBlank = () => !state.pages.length && !state.doc.recipe;

export function setUpWork() {
  $("choose-recipe").after(opener);
  $("problem").after(failure);
  document.body.append(dialog);
  onChange(() => saveIn(pause));
  addEventListener("beforeunload", (event) => {
    if (leaving || !(isUnsaved() || (saves && state.busy))) return;
    event.preventDefault();
    saveIn(0);
  });
}

// resumeWork takes up this tab's work, or else the latest.
export async function resumeWork() {
  update({ loading: "Looking for your work…" });
  let listed = false;
  try {
    const list = await post("work/list", {});
    listed = true;
    const wanted = sessionStorage.getItem("work") ?? list.latest;
    saves = list.saves;
    opener.hidden = !list.works.length;
    if (isBlank() && list.works.some((work) => work.id === wanted)) await takeUp(wanted);
  } catch (error) {
    // A server that is gone, or lacks the token, is told of when the first page is opened.
    if (listed || error.code) state.problem = `Could not bring back your work: ${error.message}`;
  }
  update({ loading: "" });
}

async function takeUp(wanted) {
  try {
    const { work, texts } = await post("work/load", { id: wanted });
    keys = new Map(Object.entries(texts).map(([key, text]) => [text, key]));
    await restore(JSON.parse(work, (_, value) => (typeof value?.["long text"] === "string" ? texts[value["long text"]] : value)));
  } catch (error) {
    // What could not be read must not be overwritten.
    if (wanted === id) id = ownId(newKey());
    throw error;
  }
  kept = pack().work;
  sessionStorage.setItem("work", wanted);
  toast("Your work is back, with its pages as they were then. “Work…” starts afresh.");
}

// pack returns the work as JSON, and the long texts that it refers to.
function pack() {
  const used = new Map();
  const work = JSON.stringify(snapshot(), (_, value) => {
    if (typeof value !== "string" || value.length < longText) return value;
    if (!used.has(value)) used.set(value, keys.get(value) ?? newKey());
    return { "long text": used.get(value) };
  });
  keys = used;
  return { work, texts: new Map([...used].map(([text, key]) => [key, text])) };
}

function isUnsaved() {
  if (!saves) return Boolean(state.doc.recipe) && state.saved !== state.doc.yaml;
  return (kept !== null || !isBlank()) && pack().work !== kept;
}

function saveIn(delay) {
  const due = performance.now() + delay;
  if (!saves || leaving || (timer && timer.due <= due)) return;
  clearTimeout(timer?.handle);
  const handle = setTimeout(() => {
    timer = null;
    save();
  }, delay);
  timer = { due, handle };
}

// save waits for the save before it, so that an older one never comes last.
const save = () => (saving = Promise.resolve(saving).then(send));

async function send() {
  try {
    if (!leaving && saves && isUnsaved()) {
      const { work, texts } = pack();
      const request = { id, title: title(), work, texts: [...texts.keys()] };
      for (let { lacks } = await post("work/save", request); lacks; ) {
        ({ lacks } = await post("work/save", { ...request, adds: { [lacks[0]]: texts.get(lacks[0]).toWellFormed() } }));
      }
      kept = work;
      sessionStorage.setItem("work", id);
      opener.hidden = false;
    }
    failure.hidden = true;
  } catch (error) {
    const text = `Your work is not saved, so download the recipe before you leave. The cause: ${error.message}`;
    if (failure.textContent !== text) fill(failure, h("p", {}, text));
    failure.hidden = false;
    saveIn(retryPause);
  }
}

function title() {
  const fields = Object.keys(state.doc.recipe?.fields ?? {}).join(", ");
  return [state.pages[0]?.name ?? state.doc.name, fields].filter(Boolean).join(": ").toWellFormed() || "Untitled";
}

async function showWorks() {
  try {
    await save();
    const list = await post("work/list", {});
    fill(works, list.works.length ? list.works.map(row) : empty("Nothing is saved."));
    if (!dialog.open) dialog.showModal();
  } catch (error) {
    fail(error);
  }
}

function row(work) {
  const isHere = work.id === sessionStorage.getItem("work");
  const time = new Date(work.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h("div", { class: "line work" },
    h("p", {}, work.title, h("span", { class: "faint" }, isHere ? `${time}, in this tab` : time)),
    !isHere && h("button", { "aria-label": `Open ${work.title}`, onclick: () => leaveFor(work.id) }, "Open"),
    h("button", { class: "forget", "aria-label": `Forget ${work.title}`, onclick: () => forget(work, isHere) }, "Forget"));
}

async function forget(work, isHere) {
  if (!confirm(`Delete this work and its pages for good?\n${work.title}`)) return;
  try {
    leaving = isHere;
    await saving;
    await post("work/forget", { id: work.id });
    if (isHere) return reloadWith(null);
    await showWorks();
    $("close-works").focus();
  } catch (error) {
    leaving = false;
    fail(error);
  }
}

function fail(error) {
  dialog.close();
  update({ problem: `Could not reach your saved work: ${error.message}` });
}

// leaveFor puts other work in this tab, or none. The present work stays in the list.
async function leaveFor(other) {
  await save();
  if (isUnsaved() && !confirm("Your present work is not saved. Leave it?")) return;
  reloadWith(other);
}

function reloadWith(other) {
  leaving = true;
  ownId(newKey());
  sessionStorage.setItem("work", other ?? "");
  location.reload();
}
