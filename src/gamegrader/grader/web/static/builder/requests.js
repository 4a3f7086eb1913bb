// Calls to the server.
const POLL_MILLISECONDS = 250;

export class Failure extends Error {
  constructor(status, message, details) {
    super(message);
    Object.assign(this, { status, details });
  }
}

const token = (page = document) => page.querySelector("[name=csrf_token]")?.value;

async function call(address, body) {
  let response, text;
  try {
    // With this header, a refusal comes as a sentence and not as a page.
    response = await fetch(address, { method: body ? "POST" : "GET", body, headers: { "HX-Request": "true" } });
    text = await response.text();
  } catch {
    throw new Failure(0, "The server cannot be reached.");
  }
  const type = response.headers.get("Content-Type") ?? "";
  const json = type.startsWith("application/json") ? JSON.parse(text) : undefined;
  if (response.ok && json) return json;
  throw new Failure(response.status, type.startsWith("text/plain") ? text : "The server could not do this just now.", json);
}

export async function post(address, data, file) {
  const body = new FormData();
  body.set("csrf_token", token());
  body.set(file ? "file" : "json", file ?? new Blob([JSON.stringify(data)]));
  try {
    return await call(address, body);
  } catch (failure) {
    if (failure.status !== 400 || !(await renewToken())) throw failure;
    body.set("csrf_token", token());
    return call(address, body);
  }
}

/** After signing in again in another tab, the session may have a new token. */
async function renewToken() {
  const text = await fetch(location.pathname).then((response) => response.text(), () => "");
  const fresh = token(new DOMParser().parseFromString(text, "text/html"));
  if (!fresh || fresh === token()) return false;
  for (const input of document.querySelectorAll("[name=csrf_token]")) input.value = fresh;
  return true;
}

/** Starts a job, and gives its result. What goes wrong is in `failure`, as sentences. */
export async function job(address, data) {
  try {
    let answer = await post(address, data);
    while (answer.follow) {
      await new Promise((go) => setTimeout(go, POLL_MILLISECONDS));
      answer = await call(answer.follow);
    }
    return answer;
  } catch (failure) {
    return { failure: [failure.message], mayPass: true };
  }
}
