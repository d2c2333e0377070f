// The server's JSON API, and what happens when the server is gone.

import { fill, offerFile, withCommands } from "./dom.js";
import { key, person } from "./identity.js";
import { confirmed } from "./language.js";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
let comeback = null;

/** @param {Partial<Schema["Fault"]>} fault */
export function failure({ code, message }) {
  return Object.assign(new Error(message), { code });
}

/** Shows the banner until the server answers again. */
export function serverIsBack() {
  comeback ??= (async () => {
    const banner = document.getElementById("offline");
    fill(banner, withCommands("Sayso has stopped. Your work is saved. Open Sayso again from your desktop, or run `sayso`. This page will wait.")).hidden = false;
    banner.scrollIntoView({ block: "nearest" });
    do await pause(1500);
    while (!(await fetch("/api/health").catch(() => null)));
    banner.hidden = true;
    comeback = null;
  })();
  return comeback;
}

/**
 * A request outlives a stopped server: it is sent again, and its key keeps it from counting twice.
 * @template {Method} M
 * @template {Url<M>} U
 * @param {M} method
 * @param {U} path
 * @param {{ body?: BodyOf<M, U>, query?: QueryOf<M, U>, signal?: AbortSignal, keepalive?: boolean }} options
 */
export async function request(method, path, { body, query, signal, keepalive } = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { Authorization: `Bearer ${key.get()}` };
  if (method !== "GET") headers["Idempotency-Key"] = crypto.randomUUID();
  if (isJson) headers["Content-Type"] = "application/json";
  const given = Object.entries({ person: person.get(), .../** @type {object} */ (query) }).filter(([, value]) => value != null);
  const pairs = given.flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const url = `/api/${path}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
  for (let tries = 1; ; tries += 1) {
    let response;
    try {
      response = await fetch(url, { method, headers, signal, keepalive, body: isJson ? JSON.stringify(body) : /** @type {Blob} */ (body) });
    } catch (error) {
      if (error.name === "AbortError") throw error;
      if (tries === 3) throw failure({ message: "That did not reach Sayso. Please try again." });
      await serverIsBack();
      continue;
    }
    if (response.ok) return response;
    const unknown = { message: "Something went wrong. Please try again." };
    throw failure(await response.json().catch(() => unknown));
  }
}

/** @type {<M extends Method, U extends Url<M>>(method: M, path: U, options?: { body?: BodyOf<M, U>, query?: QueryOf<M, U> }) => Promise<Reply<M, U>>} */
export const call = async (method, path, options) => (await request(method, path, options)).json();
/** @type {<U extends Url<"GET">>(path: U, query?: QueryOf<"GET", U>) => Promise<Reply<"GET", U>>} */
export const get = (path, query) => call("GET", path, { query });
/** @type {<U extends Url<"POST">>(path: U, body?: BodyOf<"POST", U>, query?: QueryOf<"POST", U>) => Promise<Reply<"POST", U>>} */
export const post = (path, body, query) => call("POST", path, { body, query });

/** @template {Url<"GET">} U @param {U} path @param {QueryOf<"GET", U>} query */
export async function saveFile(path, query) {
  const response = await request("GET", path, { query });
  const [, name] = response.headers.get("Content-Disposition").match(/filename(?:="|\*=utf-8'')([^"]+)/i);
  offerFile(await response.blob(), decodeURIComponent(name));
}

/**
 * Server-sent events as [name, data]. EventSource cannot POST, so they are read here.
 * @template {Url<"POST">} U
 * @param {U} path
 * @param {AbortSignal} [signal]
 * @param {QueryOf<"POST", U>} [query]
 * @returns {AsyncGenerator<EventOf<U>>}
 */
export async function* events(path, signal, query) {
  const response = await request("POST", path, { signal, query });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true, value: "" }));
    signal?.throwIfAborted();
    if (done) throw failure({ message: "Sayso stopped before it finished. Please try again." });
    const blocks = (pending + value).split("\n\n");
    pending = blocks.pop();
    for (const block of blocks.filter((one) => !one.startsWith(":"))) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s);
      if (name === "done") return;
      if (name === "error") throw failure(JSON.parse(data));
      yield /** @type {any} */ ([name, JSON.parse(data)]);
    }
  }
}

/** @param {Schema["Offer"]["request"]} wanted */
export async function startSession(wanted) {
  const view = await post("sessions", wanted, { replace: false }).catch((error) => {
    if (error.code !== "UNFINISHED") throw error;
    return confirmed(`${error.message} Start again?`) ? post("sessions", wanted) : null;
  });
  if (view) location.hash = `#/session/${view.id}`;
}

/** @type {(session: number, step: string) => Submit} */
export const submitTo = (session, step) => (what, body) => /** @type {any} */ (post)(`sessions/${session}/steps/${step}/${what}`, body);
