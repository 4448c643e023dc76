// Questions to the server that change nothing, and that the workbench does not wait for.

import { Latest } from "./api.js";
import { update } from "./state.js";

let unanswered = 0;

// The mark says that the panel is yet to change.
const countAsked = (more) => document.body.toggleAttribute("data-asking", (unanswered += more) > 0);

// lookup returns a function that gives the answer for a key: {answer} or {error}, and {}
// until `ask(signal)` has come back. Only the last key is kept.
export function lookup() {
  const requests = new Latest();
  let last = {};
  return (key, ask) => {
    if (key === last.key) return last;
    const [mine, signal] = [(last = { key }), requests.next()];
    const settle = (outcome) => signal.aborted || (Object.assign(mine, outcome), update());
    countAsked(1);
    ask(signal).then((answer) => settle({ answer }), (error) => settle({ error: error.message })).finally(() => countAsked(-1));
    return mine;
  };
}
