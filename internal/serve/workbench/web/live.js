// Using the live page. An action becomes a step of the recipe, and the address is opened
// again with all the steps so far, so that the tab shows the page that extraction reaches.

import { post } from "./api.js";
import { edit } from "./document.js";
import { $, h, showIf, toast } from "./dom.js";
import { numberOf, textOf } from "./element.js";
import { opening } from "./open.js";
import { ask, askForPasswords, givePassword } from "./passwords.js";
import { onChange, partOf, recipeOf, state, update } from "./state.js";
import { reapply } from "./sync.js";

const actions = { click: "Click", fill: "Fill", select: "In", press: "Press", wait_for: "Wait for", scroll: "Scroll", load_more: "Load more with" };
const versions = new Map(); // what each tab showed, by its steps, so that undoing loads nothing
const toggle = h("button", { id: "use-page", onclick: () => setUsing(!using) }, "Use the page");
const note = h("div", { id: "live-note", class: "callout", role: "status", hidden: "" });
const list = h("ol", { id: "steps", "aria-label": "Steps", hidden: "" });
let using = false;

const stepsOf = (recipe, part) => partOf(recipe, part)?.steps ?? [];
const keyOf = (steps) => JSON.stringify(steps.map((step) => Object.entries(step).sort()));
const versionOf = (page, steps) => `${page.tab ?? page.id} ${keyOf(steps)}`;

// An address whose credentials were masked cannot be asked for again.
const isLive = (page) => Boolean(page?.url) && /^https?:/.test(page.name) && !page.name.includes("REDACTED");
const isStale = (page) => isLive(page) && keyOf(page.steps ?? []) !== keyOf(stepsOf(state.doc.recipe, page.part));

export const isUsing = () => using;

export function setUpLive() {
  $("pointer").after(toggle);
  $("stage").before(note);
  $("job-tools").append(list);
  $("stage").addEventListener("keydown", (event) => event.key === "Escape" && using && setUsing(false));
  onChange(render);
}

function setUsing(on) {
  using = on;
  update();
  if (on) $("stage").focus({ focusVisible: false });
}

function render() {
  const { page } = state;
  if (state.pages.some(otherVersion)) queueMicrotask(showVersions);
  using &&= isLive(page);
  toggle.hidden = !isLive(page);
  toggle.ariaPressed = using;
  const stale = isStale(page) && !otherVersion(page);
  note.classList.toggle("warn", stale);
  showIf(note, stale
    ? [h("p", {}, "This page was opened with other steps than the recipe has now, so extraction may see another."),
      h("button", { class: "link", "data-key": "again", onclick: () => opening(page.name, (signal) => replay(page, stepsOf(state.doc.recipe, page.part), signal)) }, "Open it with the steps")]
    : using && h("p", {}, "Click a button, a link or a field to use it on the real site. All the steps are taken again each time, so do not save, buy or delete. To pick values, press Escape."));
  const part = page?.part ?? "";
  const listed = list.childElementCount;
  showIf(list, stepsOf(state.doc.recipe, part).map((step, i) =>
    h("li", {},
      h("span", { title: describe(step) }, describe(step)),
      h("button", { class: "quiet", "aria-label": `Remove step ${i + 1}`, "data-key": `step${i}`, onclick: () => remove(part, step, i) }, "×"))));
  if (list.childElementCount > listed) list.scrollTop = list.scrollHeight;
}

const otherVersion = (page) => isStale(page) && versions.get(versionOf(page, stepsOf(state.doc.recipe, page.part)));

function showVersions() {
  if (!state.pages.some(otherVersion)) return;
  const current = (page) => otherVersion(page) || page;
  for (const page of state.pages.filter(otherVersion)) versions.set(versionOf(page, page.steps ?? []), page);
  update({ pages: state.pages.map(current), page: current(state.page) });
  reapply();
}

function describe(step) {
  const action = Object.keys(actions).find((name) => step[name]);
  return [
    `${actions[action]} “${step[action]}”`,
    step.in && ` in “${step.in}”`,
    step.fill && (step.secret ? ` with the password in ${step.secret}` : ` with “${step.text ?? ""}”`),
    step.option && ` choose “${step.option}”`,
    step.optional && ", if it is there",
  ].filter(Boolean).join("");
}

const remove = (part, step, i) =>
  edit(`Remove the step: ${describe(step)}`, (draft) => {
    const steps = stepsOf(draft.recipe, part);
    if (keyOf(steps.slice(i, i + 1)) !== keyOf([step])) return; // a double click
    setSteps(draft, part, steps.toSpliced(i, 1));
  });

function setSteps(draft, part, steps, url) {
  const recipe = part ? partOf(draft.recipe, part) : (draft.recipe ??= { version: 1, fields: {} });
  if (!recipe) throw new Error("Teach a field of this page first.");
  if (steps.length) recipe.steps = steps;
  else delete recipe.steps;
  if (recipeOf(recipe)) recipe.render ||= Boolean(url); // its fields were learned before these steps
  else if (!part && !steps.length) delete recipe.url;
  if (!part && url) recipe.url ??= url;
}

// useIntent is what a click on an element does while the page is in use.
export function useIntent(target) {
  const element = target.closest("a, button, input, select, textarea, label, summary") ?? target;
  const act = () => use(state.page, numberOf(target)).catch((error) => update({ problem: error.message }));
  return { element, label: "Use on the real page", text: textOf(element), act };
}

async function use(page, place) {
  if (state.loading) return;
  if (isStale(page)) return toast("First open the page with the recipe's steps.");
  const before = stepsOf(state.doc.recipe, page.part);
  const added = await stepsFor(await post("step", { source: page.source, place }), page, before);
  if (!added) return;
  // Typing in a field again corrects what was typed, unless the page has moved on since.
  const moved = before.findLastIndex((step) => !step.fill && !step.optional);
  const steps = [...before.filter((step, i) => i <= moved || !step.fill || step.fill !== added[0].fill), ...added];
  await opening(page.name, async (signal) => {
    await replay(page, steps, signal);
    await edit(describe(added[0]), (draft) => {
      if (keyOf(stepsOf(draft.recipe, page.part)) !== keyOf(before)) throw new Error("The steps changed meanwhile. Try again.");
      setSteps(draft, page.part, steps, page.name);
    });
  });
}

// stepsFor asks what to type or choose, and returns nothing if the user cancels.
async function stepsFor({ action, target, label, optional, secret, variable, options }, page, before) {
  if (action === "click") return [{ click: target, ...(optional && { optional }) }];
  if (action === "select") {
    const choice = h("select", { required: "" }, (options ?? []).map((option) => h("option", {}, option)));
    return (await ask(label || "Option", choice, "", "Choose")) && [{ select: target, option: choice.value }];
  }
  if (secret && page.part) throw new Error("A password is not typed where a link leads. Log in on the list's page.");
  const input = h("input", secret ? { type: "password", autocomplete: "off", required: "" } : { autocomplete: "off" });
  const enter = h("input", { type: "checkbox" });
  const name = secret && nameFor(target, variable, before);
  const more = [
    h("label", { class: "check" }, enter, "Then press Enter"),
    secret && h("p", { class: "faint" }, `The password is kept in memory until the workbench stops. The recipe has only the name ${name}.`),
  ];
  if (!(await ask(label || "Text", input, more, "Type it"))) return null;
  if (secret) await givePassword(page.name, name, input.value);
  const typed = secret ? { secret: name } : input.value && { text: input.value };
  return [{ fill: target, ...typed }, ...(enter.checked ? [{ press: "Enter" }] : [])];
}

// nameFor gives each field for a password a variable of its own.
function nameFor(target, variable, steps) {
  const secrets = steps.filter((step) => step.secret);
  let name = variable;
  for (let n = 2; secrets.some((step) => step.secret === name); n++) name = `${variable}_${n}`;
  return secrets.find((step) => step.fill === target)?.secret ?? name;
}

// replay makes a version of a tab, which is shown once the recipe has these steps.
async function replay(page, steps, signal) {
  update({ problem: "" });
  const whole = state.doc.recipe;
  const { session, parameters } = whole ?? {};
  const request = { url: page.name, recipe: { session, parameters, steps }, via: page.part ? whole : undefined };
  await askForPasswords(request.via ?? request.recipe, page.name, signal);
  const opened = await post("open", request, signal);
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  versions.set(versionOf(page, steps), { ...opened, id, part: page.part, tab: page.tab ?? page.id, steps });
}

// openWithSteps is /ui/open with the recipe's steps. Where they fail, it shows as much of
// the page as can be had, and says so.
export async function openWithSteps(request, signal) {
  const { recipe } = state.doc;
  if (!request.url || !recipe?.steps?.length) return post("open", request, signal);
  try {
    await askForPasswords(recipe, request.url, signal);
    return { ...(await post("open", { ...request, recipe }, signal)), steps: recipe.steps };
  } catch (error) {
    if (signal?.aborted || error.code === "unreachable") throw error;
    const opened = await post("open", { ...request, via: recipe }, signal).catch(() => post("open", request, signal));
    return { ...opened, notices: [`The recipe's steps were not taken here: ${error.message}`, ...(opened.notices ?? [])] };
  }
}
