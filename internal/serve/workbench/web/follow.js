// Following a link field: its pages open as tabs, where clicks teach the followed recipe.

import { own, post } from "./api.js";
import { edit } from "./document.js";
import { $, fill, h, toast } from "./dom.js";
import { addPage } from "./open.js";
import { askForPasswords } from "./passwords.js";
import { addField, onChange, partOf, partsOf, state, update } from "./state.js";
import { reapply, settled } from "./sync.js";

let opening = null; // the controller of the page that is loading
let shelved = []; // tabs whose link is not followed now, which undo or redo can bring back
let seenDoc;

export function setUpFollowing() {
  const tools = h("span", { id: "follow-tools", class: "line" });
  $("field-tools").append(tools);
  $("cancel").addEventListener("click", () => opening?.abort());
  onChange(() => {
    keepTabsInStep();
    fill(tools, buttons());
    tools.hidden = !tools.hasChildNodes();
  });
}

function buttons() {
  const { field, page, doc } = state;
  const isFollowed = Boolean(field && partOf(doc.recipe, field.name));
  if (!isFollowed && field?.rule?.attribute !== "href" && !(field?.rule?.absolute && !/src/.test(field.rule.attribute ?? ""))) return [];
  const open = { id: "follow", "data-key": "follow", title: "Add fields from the page that each link leads to", onclick: () => follow(field.name) };
  return [
    page && h("button", open, isFollowed ? "Open a linked page" : "Follow this link"),
    isFollowed && h("button", { id: "unfollow", class: "quiet", "data-key": "unfollow", onclick: () => unfollow(field.name) }, "Stop following"),
  ];
}

const ownerOf = (recipe, link) => partsOf(recipe).find(({ fields }) => own(fields, link));

async function follow(link) {
  opening?.abort();
  const { signal } = (opening = new AbortController());
  await settled();
  const { doc, page } = state;
  try {
    await askForPasswords(doc.recipe, undefined, signal);
    update({ loading: `Opening a page of ${link}…`, problem: "" });
    const skip = state.pages.flatMap((other) => (other.part === link && other.address) || []);
    const { page: opened, address, host } = await post("follow", { recipe: doc.yaml, link, source: page.source, skip }, signal);
    const followed = await edit(`Follow ${link}`, (draft) => {
      const owner = ownerOf(draft.recipe, link);
      if (!owner) throw new Error(`The field ${link} is gone.`);
      if (!partOf(draft.recipe, link)) {
        (owner.follow ??= []).push({ link });
        addField(draft, link);
      }
      const part = partOf(draft.recipe, link);
      if (host && !part.hosts?.includes(host)) (part.hosts ??= []).push(host);
    });
    update({ loading: "" });
    if (!followed) return;
    addPage({ ...opened, address }, { part: link });
    toast(`Click what each record should gain from this page.${host ? ` It is on another site, so ${link} may now lead to ${host}.` : ""}`);
  } catch (error) {
    if (!signal.aborted) update({ loading: "", problem: `Could not follow ${link}: ${error.message}` });
  }
}

async function unfollow(link) {
  const done = await edit(`Stop following ${link}`, (draft) => {
    const gone = partsOf(partOf(draft.recipe, link)).map((part) => part.link);
    const owner = ownerOf(draft.recipe, link);
    owner.follow = owner.follow.filter((part) => part.link !== link);
    if (!owner.follow.length) delete owner.follow;
    draft.taught = Object.fromEntries(Object.entries(draft.taught).filter(([, taught]) => !gone.includes(taught.part)));
  });
  if (!done) return;
  $("follow")?.focus();
  toast(`The fields of the pages of ${link} are removed. Undo brings them back.`);
}

// keepTabsInStep shows a linked page only while its link is followed, under the link's present name.
function keepTabsInStep() {
  const [before, doc] = [seenDoc, state.doc];
  if (before === doc) return;
  seenDoc = doc;
  const belongs = (page) => !page.part || partOf(doc.recipe, page.part);
  const all = [...state.pages, ...shelved.filter(({ id }) => !state.pages.some((page) => page.id === id))];
  let renamed = false;
  for (const page of all.filter((other) => !belongs(other) && before?.name === doc.name)) {
    const key = partOf(before.recipe, page.part) && own(before.taught, page.part)?.key;
    const name = key && Object.keys(doc.taught).find((other) => doc.taught[other].key === key);
    if (name && partOf(doc.recipe, name)) [page.part, renamed] = [name, true];
  }
  const pages = all.filter(belongs);
  shelved = all.filter((page) => !belongs(page));
  if (!renamed && pages.length === state.pages.length && pages.every((page, i) => page === state.pages[i])) return;
  queueMicrotask(() => { // after the views that are being drawn
    update({ pages, page: pages.includes(state.page) ? state.page : (pages[0] ?? null) });
    reapply();
  });
}
