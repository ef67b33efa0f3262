// Hints in the browser. It shows the view that view.py makes, and sends the player's actions back.

import { el } from "../board/dom.js";
import { Intake } from "../web/intake.js";
import { box, icon, iconButton, refill } from "../web/kit.js";
import { Channel } from "./channel.js";
import { Corners } from "./corners.js";
import { PlanScreen } from "./plan.js";
import { startScreen } from "./start.js";

const SLOW = new Set([
  "file",
  "sample",
  "corners",
  "game",
  "draw",
  "played",
  "screen",
  "alternative",
]);
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const PREFETCH = 150; // ms after a view, so that asking for the next picture does not delay this one

class Hints {
  channel = new Channel();
  #uploading = false;
  #refusal = ""; // the browser's own; Python's is view.problem
  #dismissed = null;

  constructor(limits) {
    this.intake = new Intake(limits, {
      onSent: () => this.#note(true, ""),
      onSmall: (name, encoded) => {
        this.#uploading = false; // from here on it is an action like any other
        this.send("file", { name, encoded });
      },
      onRefused: (sentence) => this.#note(false, sentence),
      onDrag: (over) => this.element.classList.toggle("dragging", over),
    });
    this.plan = new PlanScreen(this.intake, this.send);
    this.problem = box("problem");
    this.start = box("start");
    this.corners = box("marking");
    this.element = box(
      "hints",
      this.problem,
      this.start,
      this.corners,
      this.plan.element,
      this.intake.element,
    );
  }

  /** Take pastes, drops and the arrow keys from the whole page. Returns how to stop. */
  listen() {
    const stop = this.intake.listen((event) => {
      const free = !event
        .composedPath()
        .some((node) => node.matches?.("input, select, [role=radio]"));
      if (free && this.view.plan && STEPS[event.key]) this.plan.step(STEPS[event.key]);
    });
    return () => {
      stop();
      this.channel.close();
    };
  }

  send = (verb, details) => {
    if (verb !== "show") this.#refusal = "";
    this.channel.send(verb, details);
    this.#draw();
  };

  update(view, setStateValue) {
    if (view.uploads !== this.view?.uploads) {
      [this.#uploading, this.#refusal] = [false, ""];
      this.intake.arrived();
      this.element.scrollIntoView({ block: "start" });
    }
    this.view = view;
    this.channel.connect(setStateValue, view.confirmed);
    this.#draw();
    clearTimeout(this.prefetch);
    this.prefetch = setTimeout(() => this.#fetchAhead(), PREFETCH);
  }

  #fetchAhead() {
    const idle = this.element.isConnected && this.element.ariaBusy === "false";
    if (idle && this.view.plan && this.plan.wantsMore) this.plan.fetch();
  }

  #note(uploading, refusal) {
    [this.#uploading, this.#refusal, this.#dismissed] = [uploading, refusal, null];
    this.#draw();
  }

  #draw() {
    const { view, send } = this;
    const { pending } = this.channel;
    this.element.classList.toggle(
      "waiting",
      this.#uploading || pending.some(({ verb }) => SLOW.has(verb)),
    );
    this.element.ariaBusy = String(
      this.#uploading || pending.length > 0 || Boolean(view.plan?.thinking),
    );
    const sentence = this.#refusal || (this.#uploading ? "" : view.problem);
    if (sentence !== this.#dismissed) this.#dismissed = null;
    refill(this.problem, this.#dismissed ? "" : sentence, (text) => text && this.#alert(text));
    refill(
      this.start,
      view.start?.resumable,
      () => view.start && startScreen({ ...view.start, games: view.games }, this.intake, send),
    );
    refill(
      this.corners,
      view.corners?.serial,
      () => view.corners && new Corners(view.corners, view.games, this.intake, send).element,
    );
    this.plan.element.hidden = !view.plan;
    if (view.plan) this.plan.update(view.plan, view.games, pending);
  }

  #alert(sentence) {
    const dismiss = () => {
      this.#dismissed = sentence;
      this.#draw();
    };
    const text = el("p", { role: "alert" }, sentence);
    return box("notice bad", icon("warning"), text, iconButton("close", "Dismiss", dismiss));
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const hints = (parentElement.hints ??= new Hints(data.limits));
  if (!hints.element.isConnected) parentElement.append(hints.element);
  hints.update(data, setStateValue);
  return hints.listen();
}
