// Export and import of the progress, and the notice about a record that cannot be read.

import { el } from "../../board/dom.js";
import { box, button, notice, section } from "../../web/kit.js";
import { BadRecord, LARGEST_RECORD } from "./progress.js";

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

export function progressNotice(progress) {
  const ways = [
    button("Download it", () => download("gridsight-progress-kept.json", progress.unreadable)),
    button("Set it aside and save anew", () => progress.replaceBy(progress.exported())),
  ];
  return notice(progress.trouble, progress.unreadable !== null && box("row", ...ways));
}

export function progressSection(progress, onImport) {
  const result = el("p", { role: "status" });
  const chooser = el("input", { type: "file", hidden: true, "aria-label": "Progress file" });
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files;
    if (!file) return;
    try {
      if (file.size > LARGEST_RECORD) throw new BadRecord("is too large to be a progress record");
      progress.replaceBy(await file.text());
      result.textContent = "Your progress was imported.";
      onImport();
    } catch (error) {
      const fault = error instanceof BadRecord ? error.message : "cannot be opened";
      result.textContent = `That file ${fault}. Nothing was changed: choose a file that Export made.`;
    }
    chooser.value = "";
  });
  return section(
    "Progress",
    el("p", {}, "Levels, best scores, keys and settings are saved in this browser."),
    box(
      "buttons",
      button("Export", () => download("gridsight-progress.json", progress.exported())),
      button("Import", () => chooser.click()),
    ),
    chooser,
    result,
  );
}
