// Where a batch's files are chosen or dropped.

import { el } from "../board/dom.js";
import { Intake } from "../web/intake.js";
import { box, button, icon } from "../web/kit.js";

class Chooser {
  constructor(limits) {
    this.intake = new Intake(limits, {
      onSent: (count) => this.say(`Uploading ${count} ${count === 1 ? "file" : "files"}…`, ""),
      onRefused: (sentence) => this.say("", sentence),
      onDrag: (over) => this.element.classList.toggle("dragging", over),
    });
    this.status = el("p", { class: "quiet", role: "status" });
    this.alert = el("p", { role: "alert" });
    this.notice = box("notice bad", icon("warning"), this.alert);
    const hero = box(
      "hero",
      el("h2", {}, "Many screenshots at once"),
      el("p", {}, `Up to ${limits.files}, of any of the games. You get a table and a ZIP.`),
      box(
        "row",
        button("upload", "Choose screenshots", () => this.intake.chooser.click(), "primary"),
      ),
      this.status,
    );
    this.element = box("chooser stack", hero, this.notice, this.intake.element);
  }

  say(uploading, refusal) {
    this.status.textContent = uploading || "The work starts as soon as they are here.";
    this.alert.textContent = refusal;
    this.notice.hidden = !refusal;
    this.element.classList.toggle("waiting", Boolean(uploading));
  }

  update({ batches }) {
    if (batches === this.batches) return;
    this.batches = batches;
    this.intake.arrived();
    this.say("", "");
  }
}

export default function ({ data, parentElement }) {
  parentElement.chooser ??= new Chooser(data.limits);
  const chooser = parentElement.chooser;
  if (!chooser.element.isConnected) parentElement.append(chooser.element);
  chooser.update(data);
  return chooser.intake.listen();
}
