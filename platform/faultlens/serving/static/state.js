// The reports in this tab, and the answers that the server holds about their sentences.

import { call } from "./server.js";

const KEYS_AT_ONCE = 100_000;

export const reports = new Map();
export const sentences = [];
export const answers = new Map();

export const changed = () => dispatchEvent(new Event("changed"));

// Gives how many were here already: a copy would count twice in an audit.
export async function addReports(given) {
  const keys = given.flatMap((report) => report.sentences.map((sentence) => sentence.key));
  for (let at = 0; at < keys.length; at += KEYS_AT_ONCE) {
    const stored = await call("POST", "page/answered", keys.slice(at, at + KEYS_AT_ONCE));
    for (const [key, causal] of Object.entries(stored)) answers.set(key, causal);
  }
  const before = reports.size;
  for (const report of given) {
    if (reports.has(report.key)) continue;
    reports.set(report.key, report);
    report.sentences.forEach((one, index) => sentences.push(Object.assign(one, { report, index })));
  }
  changed();
  return given.length - (reports.size - before);
}

// An answer counts here only once the server has stored it. Null takes one back.
export async function answer(sentence, causal) {
  const verdict = { report: sentence.report.group, text: sentence.text, causal };
  await call("PUT", "page/answer", verdict).catch((error) => {
    throw new Error(`That was not saved. ${error.message}`);
  });
  if (causal === null) answers.delete(sentence.key);
  else answers.set(sentence.key, causal);
}
