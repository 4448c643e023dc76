// Passwords go straight to the memory of the server. The document has only their variables' names.

import { post } from "./api.js";
import { h } from "./dom.js";

export const givePassword = (url, name, value, signal) => post("passwords", { url, give: { [name]: value } }, signal);

const namesIn = (recipe) => (recipe?.steps ?? []).flatMap((step) => step.secret ?? []);

// askForPasswords returns once the server has each password that a recipe's steps type at
// an address's site. It throws if the user gives none.
export async function askForPasswords(recipe, url = recipe?.url, signal = undefined) {
  const need = [...new Set(namesIn(recipe))];
  if (!need.length || !url) return;
  const { origin, lacking } = await post("passwords", { url, need }, signal);
  for (const name of lacking) {
    const input = h("input", { type: "password", autocomplete: "off", required: "" });
    const note = `It is typed only at ${origin}, and kept in memory until the workbench stops. The recipe has only the name ${name}.`;
    if (!(await ask(`Password for ${origin}`, input, note, "Log in"))) throw new Error(`The recipe logs in at ${origin}, which takes the password.`);
    await givePassword(url, name, input.value, signal);
  }
}

// ask shows one control in a dialog, above a note or more elements, and says whether the user went on.
export function ask(label, control, note, action) {
  const dialog = h("dialog", { class: "ask", "aria-label": label },
    h("form", { method: "dialog" },
      h("label", {}, h("b", {}, label), control),
      typeof note === "string" ? note && h("p", { class: "faint" }, note) : note,
      h("div", { class: "line" },
        h("button", { class: "primary", value: "yes" }, action),
        h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}
