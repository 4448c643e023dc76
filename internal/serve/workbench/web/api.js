// Calls to the server, with the token of this launch.

import { plain } from "./messages.js";

// takeToken moves the token out of the address bar, where it could be shared by accident.
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
  return true;
}

// post returns a route's answer. Once the signal is aborted it only ever throws,
// so a stale answer cannot reach its caller.
export async function post(route, body, signal) {
  const response = await fetch(`ui/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.getItem("token")}` },
    body: JSON.stringify(body),
    signal,
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (!response) throw new Error("cssleuth does not answer. Is “cssleuth ui” still running?");
  if (response.status === 401) {
    throw new Error("This tab lacks the token of this launch. Open the whole address that “cssleuth ui” printed.");
  }
  if (!response.ok || !answer) {
    throw Object.assign(new Error(plain(answer?.detail ?? `The server answered ${response.status}.`)), { code: answer?.code });
  }
  return answer;
}

// A Latest hands out signals, each of which aborts the one before.
export class Latest {
  #controller;

  next() {
    this.#controller?.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

// own reads a field's entry from an answer, also for a name like "constructor".
export const own = (object, name) => (object && Object.hasOwn(object, name) ? object[name] : undefined);
