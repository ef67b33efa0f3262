// Where a batch's files are chosen or dropped.

import { el } from "../board/dom.js";
import { Intake } from "../web/intake.js";
import { box, failure, primary, refill } from "../web/kit.js";
import { counted } from "../web/words.js";

class Chooser {
  constructor(limits) {
    this.intake = new Intake(limits, {
      onSent: (count) => this.say(`Uploading ${counted(count, "file")}…`, ""),
      onRefused: (sentence) => this.say("", sentence),
      onDrag: (over) => this.element.classList.toggle("dragging", over),
    });
    this.status = el("p", { class: "quiet", role: "status" });
    this.problem = box("problem");
    const hero = box(
      "hero",
      el("h2", {}, "Many screenshots at once"),
      el("p", {}, `Up to ${limits.files}, of any of the games. You get a table and a ZIP.`),
      box(
        "row",
        primary("Choose screenshots", () => this.intake.chooser.click(), { icon: "upload" }),
      ),
      this.status,
    );
    this.element = box("chooser stack", hero, this.problem, this.intake.element);
  }

  say(uploading, refusal) {
    this.status.textContent = uploading || "The work starts as soon as they are here.";
    refill(this.problem, refusal, (text) => text && failure(text));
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
