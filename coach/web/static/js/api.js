// The server's JSON API, and what happens when the server is gone.

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
let comeback = null;

function failure({ code, message }) {
  return Object.assign(new Error(message), { code });
}

/** Shows the banner until the server answers again. */
function serverIsBack() {
  comeback ??= (async () => {
    const banner = document.getElementById("offline");
    banner.hidden = false;
    banner.scrollIntoView({ block: "nearest" });
    do await pause(1500);
    while (!(await fetch("/api/health").catch(() => null)));
    banner.hidden = true;
    comeback = null;
  })();
  return comeback;
}

/** A request outlives a stopped server: it is sent again, and its key keeps it from counting twice. */
export async function request(method, path, { body, query = {}, signal } = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = method === "GET" ? {} : { "Idempotency-Key": crypto.randomUUID() };
  if (isJson) headers["Content-Type"] = "application/json";
  const given = Object.entries(query).filter(([, value]) => value != null);
  const url = `/api/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
  for (let tries = 1; ; tries += 1) {
    let response;
    try {
      response = await fetch(url, { method, headers, signal, body: isJson ? JSON.stringify(body) : body });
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

export const call = async (...given) => (await request(...given)).json();
export const get = (path, query) => call("GET", path, { query });
export const post = (path, body, query) => call("POST", path, { body, query });

/** Server-sent events as [name, data]. EventSource cannot POST, so they are read here. */
export async function* events(path, signal) {
  const response = await request("POST", path, { signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    signal?.throwIfAborted();
    if (done) throw failure({ message: "Sayso stopped before it finished. Please try again." });
    const blocks = (pending + value).split("\n\n");
    pending = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s);
      if (name === "done") return;
      if (name === "error") throw failure(JSON.parse(data));
      yield [name, JSON.parse(data)];
    }
  }
}

export async function startSession(wanted) {
  location.hash = `#/session/${(await post("sessions", wanted)).id}`;
}
