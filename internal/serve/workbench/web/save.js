// Taking the work away: downloads, exported code and the clipboard.

import { Latest, post } from "./api.js";
import { $, callout, empty, fill, h, toast } from "./dom.js";
import { runAndDownload } from "./job.js";
import { onChange, recipeOf, state, update } from "./state.js";
import { settled } from "./sync.js";

const previews = new Latest();
let previewed = "";

export function setUpSaving() {
  const buttons = document.querySelectorAll("[data-download]");
  for (const button of buttons) button.addEventListener("click", () => download(button.dataset.download));
  $("format").addEventListener("change", renderCode);
  $("save-code").addEventListener("click", () => download($("format").value));
  $("copy-code").addEventListener("click", () => copy($("code-text").querySelector("pre").textContent, "code"));
  onChange(() => {
    for (const button of buttons) button.disabled = !recipeOf() || (button.dataset.download !== "recipe" && !listPages().length);
  });
}

const listPages = () => state.pages.filter((page) => !page.part);

async function fetchFile(as, signal) {
  const { name, yaml } = state.doc;
  const sources = (pages) => pages.map((page) => page.source);
  const parts = Map.groupBy(as === "fixture" ? state.pages.filter((page) => page.part) : [], (page) => page.part);
  const linked = Object.fromEntries([...parts].map(([link, pages]) => [link, sources(pages)]));
  const file = await post("file", { recipe: recipeOf(), name, yaml, sources: sources(listPages()), linked, as }, signal);
  const bytes = Uint8Array.from(atob(file.data), (character) => character.charCodeAt(0));
  return { ...file, blob: new Blob([bytes], { type: file.type }), text: () => new TextDecoder().decode(bytes) };
}

async function download(as) {
  try {
    await settled();
    if (as === "csv" && recipeOf()?.follow) return await runAndDownload(as);
    const { name, blob, notes } = await fetchFile(as);
    const href = URL.createObjectURL(blob);
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    if (as === "recipe" || as === "fixture") state.saved = state.doc.yaml;
    toast([`Downloaded ${name}.`, ...(notes ?? [])].join(" "));
  } catch (error) {
    update({ problem: `Could not download: ${error.message}` });
  }
}

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied the ${what}.`);
  } catch {
    toast(`The browser refused the clipboard. Select the ${what} and copy it by hand.`);
  }
}

export async function renderCode() {
  const key = JSON.stringify([$("format").value, recipeOf() && state.doc.yaml]);
  if (key === previewed) return;
  previewed = key;
  const signal = previews.next();
  $("copy-code").disabled = $("save-code").disabled = true;
  if (!recipeOf()) return fill($("code-text"), empty("The recipe will appear here, as YAML or as code for other tools."));
  try {
    const file = await fetchFile($("format").value, signal);
    fill($("code-text"), file.notes?.map((note) => callout("warn", note)), h("pre", {}, file.text()));
    $("copy-code").disabled = $("save-code").disabled = false;
  } catch (error) {
    if (signal.aborted) return;
    previewed = ""; // The next change tries again.
    fill($("code-text"), callout("bad", error.message));
  }
}
