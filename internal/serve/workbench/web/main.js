// Starts the workbench. Data goes one way: an action edits the document, sync.js applies
// it to the pages, and each view draws itself again.

import { takeToken } from "./api.js";
import { setUpCovers } from "./cover.js";
import { setUpDocument } from "./document.js";
import { setUpFields } from "./fields.js";
import { setUpFolder } from "./folder.js";
import { setUpFollowing } from "./follow.js";
import { setUpJob } from "./job.js";
import { setUpLive } from "./live.js";
import { openLaunchPage, setUpOpening } from "./open.js";
import { setUpPages } from "./pages.js";
import { setUpResults } from "./results.js";
import { setUpSaving } from "./save.js";
import { setUpStage } from "./stage.js";
import { state, update } from "./state.js";
import { resumeWork, setUpWork } from "./work.js";
import { setUpTools } from "./tools.js";

takeToken();
setUpDocument();
setUpOpening();
setUpFolder();
setUpPages();
setUpTools(); // before the stage, which lights a question's choices
setUpStage();
setUpLive();
setUpFields();
setUpResults();
setUpFollowing();
setUpJob();
setUpSaving();
setUpCovers();
setUpWork();
begin();

async function begin() {
  await resumeWork();
  if (!state.page && !state.doc.recipe) await openLaunchPage();
}

// Pasting a new launch's address into this tab changes only the hash.
addEventListener("hashchange", () => {
  update({ problem: "" });
  if (takeToken()) begin();
});
