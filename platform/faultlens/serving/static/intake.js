// Pasted text and dropped files.

import { byId, counted, el, reported } from "./dom.js";
import { call } from "./server.js";
import { addReports, reports } from "./state.js";

const EXAMPLE = `The plant was at full power when the main feedwater pump tripped. \
The reactor tripped due to low steam generator level. All control rods fully inserted.

CAUSE OF THE EVENT

The pump trip was caused by a worn thrust bearing. The oil filter had not been changed for three \
years. The trip was not caused by operator error.`;

let pasted = 0;
const said = new Set();

function notice(text) {
  if (!said.has(text)) byId("notices").append(el("p", { className: "notice" }, text));
  said.add(text);
}

async function take(found) {
  const copies = await addReports(found);
  for (const report of found) report.notices.forEach(notice);
  return copies ? `Left out ${counted(copies, "report")} whose text is here already.` : "";
}

async function working(work) {
  let outcome = "";
  try {
    outcome = await work((text) => (byId("progress").textContent = text));
    if (reports.size) {
      byId("add").open = false;
      // Otherwise the keys that answer would be typed into the hidden form.
      document.activeElement.blur();
    }
  } finally {
    byId("progress").textContent = outcome;
  }
}

function addText(text) {
  if (!text.trim()) throw new Error("Paste a report's text first, or choose files.");
  return working(async (say) => {
    say("Analysing…");
    const found = await call("POST", "page/text", { id: `Pasted text ${++pasted}`, text });
    const outcome = await take(found.reports);
    byId("text").value = "";
    return outcome;
  });
}

function addFiles(files) {
  return working(async (say) => {
    const found = [];
    for (const [at, file] of files.entries()) {
      say(`Reading ${file.name} (${at + 1} of ${files.length})…`);
      const query = new URLSearchParams({ name: file.name, columns: byId("columns").value });
      const read = await call("POST", `page/file?${query}`, file).catch((error) => ({
        reports: [],
        unread: [`${file.name}: ${error.message}`],
      }));
      found.push(...read.reports);
      for (const problem of read.unread) notice(`Not read: ${problem}`);
    }
    return take(found);
  });
}

// A dropped folder stands for the files in it, less the hidden ones.
async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((give, fail) => entry.file(give, fail))];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const some = await new Promise((give, fail) => reader.readEntries(give, fail));
    if (!some.length) return files;
    for (const inner of some) if (!inner.name.startsWith(".")) files.push(...(await filesIn(inner)));
  }
}

async function addDropped(items) {
  const listed = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesIn(entry) : (item.getAsFile() ?? []);
  });
  await addFiles((await Promise.all(listed)).flat());
}

byId("paste").onsubmit = reported((event) => {
  event.preventDefault();
  return addText(byId("text").value);
});
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("paste").requestSubmit();
};
byId("example").onclick = () => {
  byId("text").value ||= EXAMPLE;
  byId("text").focus();
};
byId("choose").onclick = () => byId("files").click();
byId("files").onchange = reported(({ target }) => {
  const files = [...target.files];
  target.value = "";
  return addFiles(files);
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") reported(addDropped)(event.dataTransfer.items);
  });
}
