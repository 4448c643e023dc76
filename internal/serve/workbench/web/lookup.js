// Questions to the server that change nothing, and that the workbench does not wait for.

import { Latest } from "./api.js";
import { update } from "./state.js";

// lookup returns a function that gives the answer for a key: {answer} or {error}, and {}
// until `ask(signal)` has come back. Only the last key is kept.
export function lookup() {
  const requests = new Latest();
  let last = {};
  return (key, ask) => {
    if (key === last.key) return last;
    const [mine, signal] = [(last = { key }), requests.next()];
    const settle = (outcome) => signal.aborted || (Object.assign(mine, outcome), update());
    ask(signal).then((answer) => settle({ answer }), (error) => settle({ error: error.message }));
    return mine;
  };
}
