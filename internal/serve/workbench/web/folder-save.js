// Saving a recipe that was opened from a folder back to its file.

import { post } from "./api.js";
import { edit, openRecipe } from "./document.js";
import { h, toast } from "./dom.js";
import { onChange, recipeOf, state, update } from "./state.js";
import { settled } from "./sync.js";

const digests = new Map(); // of each file as this tab last saw it, since undoing does not change a file
const pathOf = ({ folder, name }) => `${folder}/${name}`;
let saving = Promise.resolve(); // a save waits for the digest of the one before

export function setUpFileSaving() {
  const button = h("button", { id: "save-file", class: "primary", hidden: "", onclick: () => (saving = saving.then(save)) }, "Save");
  const download = document.querySelector("[data-download=recipe]");
  download.after(button);
  onChange(() => {
    const { file } = state.doc;
    button.hidden = !file;
    button.disabled = !recipeOf();
    button.title = file ? `Save to ${pathOf(file)}` : "";
    download.classList.toggle("primary", !file);
  });
}

// openFile makes `file`, a {folder, name, digest}, the document.
export function openFile(file, text) {
  digests.delete(pathOf(file));
  return openRecipe(file.name.split("/").at(-1), text, file);
}

async function save() {
  try {
    await settled();
    const { file, yaml } = state.doc;
    if (!file || !recipeOf()) return;
    const { digest, notices } = await post("folder/save", { ...file, digest: digests.get(pathOf(file)) ?? file.digest, text: yaml });
    digests.set(pathOf(file), digest);
    state.saved = yaml;
    await edit(null, (draft) => { // for after a reload
      if (draft.file && pathOf(draft.file) === pathOf(file)) draft.file.digest = digest;
    });
    update({ problem: notices ? [`${file.name} is saved.`, ...notices].join(" ") : "" });
    toast(`Saved ${file.name}.`);
  } catch (error) {
    update({ problem: `Could not save: ${error.message}` });
  }
}
