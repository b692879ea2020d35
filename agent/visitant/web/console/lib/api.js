// Every request to the agent. Addresses are relative, so a proxy can serve the console under a path.

/** What /api/session last said. */
export const session = {};

const HEADER = "X-Visitant-Console";

async function send(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The agent cannot be reached. Check that it is running.");
  });
  const body = await response.json().catch(() => null);
  if (response.ok) return body;
  const error = new Error(body?.detail ?? `The agent answered with the error ${response.status}.`);
  throw Object.assign(error, { status: response.status });
}

/** Parameters that are null, undefined or empty are left out. */
export function queryOf(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const apiUrl = (path, parameters = {}) => `api/${path}${queryOf(parameters)}`;

async function request(method, path, parameters, content) {
  const isFile = content instanceof Blob;
  const headers = { [HEADER]: "1", "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  try {
    return await send(apiUrl(path, parameters), { method, headers, body: isFile ? content : JSON.stringify(content) });
  } catch (error) {
    if (error.status === 401 && session.token) {
      session.token = null;
      dispatchEvent(new Event("logged-out"));
    }
    throw error;
  }
}

export const api = {
  get: (path, parameters) => request("GET", path, parameters),
  post: (path, content, parameters) => request("POST", path, parameters, content),
  put: (path, content) => request("PUT", path, {}, content),
  patch: (path, content) => request("PATCH", path, {}, content),
  delete: (path) => request("DELETE", path),
};

export async function logIn(secret) {
  await send("login", { method: "POST", headers: { [HEADER]: encodeURIComponent(secret) } });
}

/** Calls `step` until the signal aborts, one call at a time, and not while the tab is hidden. */
export async function repeat(signal, milliseconds, step, failed = () => {}) {
  while (!signal.aborted) {
    let next = performance.now() + milliseconds;
    try {
      if (!document.hidden) await step();
    } catch (error) {
      failed(error);
      next += 1000;
    }
    await new Promise((resolve) => setTimeout(resolve, next - performance.now()));
  }
}
