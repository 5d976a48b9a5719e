// Requests, with the API key if the server asks for one.

import { byId } from "./dom.js";

const BUSY_TRIES = 5;
let unlocking = null;

export async function call(method, path, body) {
  const isFile = body instanceof Blob;
  for (let tries = 1; ; tries++) {
    const key = sessionStorage.getItem("key");
    const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
    if (key) headers.Authorization = `Bearer ${key}`;
    const request = { method, headers, body: isFile ? body : JSON.stringify(body) };
    const response = await fetch(path, request).catch(() => {
      throw new Error("The server did not answer. Is `faultlens serve` still running?");
    });
    if (response.ok) return response.status === 204 ? null : response.json();
    if (response.status === 401) {
      await (unlocking ??= askForKey(Boolean(key)));
    } else if (response.status === 429 && tries < BUSY_TRIES) {
      const seconds = Number(response.headers.get("Retry-After")) || 1;
      await new Promise((resume) => setTimeout(resume, 1000 * seconds));
    } else {
      throw new Error(await reason(response));
    }
  }
}

async function reason(response) {
  const { detail } = await response.json().catch(() => ({}));
  return detail?.[0]?.msg ?? detail ?? `The server answered with status ${response.status}.`;
}

function askForKey(wasWrong) {
  const [form, input] = [byId("unlock"), byId("key")];
  if (wasWrong) byId("key-note").textContent = "That is not this server's key.";
  form.hidden = false;
  input.focus();
  return new Promise((resume) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem("key", input.value.trim());
      form.reset();
      form.hidden = true;
      unlocking = null;
      resume();
    };
  });
}
