// Starts the workbench. Data goes one way: an event changes state.js, sync.js asks the
// server, and each view draws itself again.

import { takeToken } from "./api.js";
import { setUpFields } from "./fields.js";
import { openLaunchPage, setUpOpening } from "./open.js";
import { setUpPages } from "./pages.js";
import { setUpResults } from "./results.js";
import { setUpSaving } from "./save.js";
import { setUpStage } from "./stage.js";
import { addField, state, update } from "./state.js";

takeToken();
addField();
setUpOpening();
setUpPages();
setUpStage();
setUpFields();
setUpResults();
setUpSaving();
openLaunchPage();

// Pasting a new launch's address into this tab changes only the hash.
addEventListener("hashchange", () => {
  if (takeToken() && !state.page) openLaunchPage();
  else update({ problem: "" });
});
