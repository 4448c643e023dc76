// The tools that teach more than values: types, questions, paging, controls and suggestions.

import { drawControl, drawControlPicker } from "./control.js";
import { $, h, showIf } from "./dom.js";
import { drawNext } from "./next.js";
import { drawQuestion } from "./question.js";
import { onChange, state } from "./state.js";
import { drawSuggestions } from "./suggest.js";
import { drawType } from "./types.js";

export function setUpTools() {
  document.head.append(h("link", { rel: "stylesheet", href: "tools.css" }));
  mount("field-tools", "question", drawQuestion);
  mount("field-tools", "typing", drawType);
  mount("field-tools", "locators", drawControl);
  mount("job-tools", "paging", drawNext);
  mount("job-tools", "controls", drawControlPicker);
  mount("job-tools", "suggestions", drawSuggestions);
}

// mount draws a tool again only when it would differ, so that an open list or a half-typed text stays.
function mount(parent, id, draw) {
  const box = h("div", { id, class: "tool", hidden: "" });
  $(parent).append(box);
  let drawn;
  onChange(() => {
    if (state.busy) return;
    const content = h("div", {}, state.page && draw());
    const look = [state.page?.id, state.field.key, state.problem, content.innerHTML].join();
    if (look !== drawn) showIf(box, [...content.childNodes]);
    drawn = look;
  });
}
