// Open pages without examples of a field are evidence too.

import { own } from "./api.js";
import { pageOf, state } from "./state.js";

export function samplesOf(doc, name) {
  const { part, examples = [], lacking = [] } = own(doc.taught, name) ?? {};
  return state.pages.filter(({ id, part: its }) => its === part && !lacking.includes(id) && !examples.some((pick) => pick.page === id));
}

// withSamples adds them to a request to learn a field, and the pages that were said to lack it.
export function withSamples(doc, name, request) {
  if (!request.pages.length) return request;
  const { examples, lacking = [] } = doc.taught[name];
  const without = lacking.filter((id) => !examples.some((pick) => pick.page === id)).flatMap((id) => pageOf(id) ?? []);
  return {
    ...request,
    pages: [...request.pages, ...without.map(({ source }) => ({ source, examples: { [name]: [] } }))],
    samples: samplesOf(doc, name).map(({ source }) => source),
  };
}
