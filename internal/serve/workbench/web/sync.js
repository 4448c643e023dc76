// Keeping each page's matches in step with the document. A new round aborts the last.

import { Latest, post } from "./api.js";
import { edit } from "./document.js";
import { toast } from "./dom.js";
import { doubtsOf, partOf, recipeOf, state, update } from "./state.js";

const rounds = new Latest();
const pending = new Set();

// working shows the workbench as busy until a promise has settled.
export function working(promise) {
  const done = promise.finally(() => {
    pending.delete(done);
    if (!pending.size) update({ busy: false });
  });
  pending.add(done);
  update({ busy: true });
  return done;
}

// settled waits until the document and the matches reflect all that the user has done.
export async function settled() {
  while (pending.size) await Promise.allSettled(pending);
}

export const reapply = () => working(applyAll(rounds.next()));

async function applyAll(signal) {
  // The page in view comes first, and does not wait for the others.
  for (const page of new Set([state.page, ...state.pages].filter(Boolean))) {
    const outcome = await apply(page, signal).then((applied) => ({ applied, failure: "" }), (error) => ({ applied: null, failure: error.message }));
    if (signal.aborted) return;
    Object.assign(page, outcome);
    if (page.applied?.needs_render) render(page);
    update();
  }
}

// render makes the recipe run the scripts of a page, since what is shown came from them.
function render({ name, part }) {
  edit("", (draft) => {
    const recipe = partOf(draft.recipe, part);
    if (!recipe || recipe.render) return;
    recipe.render = true;
    toast(`Scripts change the values on ${name}, so the recipe now reads its pages in a browser.`);
  });
}

// apply sends the recipe's text, so that what is shown comes from what would be saved.
async function apply({ source, part }, signal) {
  if (!recipeOf()) return null;
  const fields = Object.values(state.doc.taught);
  const typed = fields.flatMap((field) => [...field.examples, ...field.excluded]).filter((pick) => pick.place === undefined);
  const texts = [...fields.flatMap(doubtsOf), ...typed.map((pick) => pick.text)];
  const applied = await post("apply", { recipe: state.doc.yaml, source, part, texts }, signal);
  const [name, fault] = Object.entries(applied.errors ?? {})[0] ?? [];
  if (fault) throw new Error(`${name}: ${fault.message}`);
  return applied;
}
