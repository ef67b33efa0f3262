// Export and import of the progress, and the notice about a record that cannot be read.

import { el } from "../../board/dom.js";
import { BadRecord, LARGEST_RECORD } from "./progress.js";
import { plain, section } from "./widgets.js";

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** What the notice above the game holds: nothing, while all is well. */
export function progressNotice(progress) {
  if (!progress.trouble) return [];
  const ways = [
    plain("Download it", () => download("gridsight-progress-kept.json", progress.unreadable)),
    plain("Set it aside and save anew", () => progress.replaceBy(progress.exported())),
  ];
  const choices = progress.unreadable === null ? [] : [el("div", { class: "buttons" }, ...ways)];
  return [el("p", {}, progress.trouble), ...choices];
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
    el(
      "div",
      { class: "buttons" },
      plain("Export", () => download("gridsight-progress.json", progress.exported())),
      plain("Import", () => chooser.click()),
    ),
    chooser,
    result,
  );
}
