// Hints in the browser. It shows the view that view.py makes, and sends the player's actions back.

import { el } from "../board/dom.js";
import { Intake } from "../web/intake.js";
import { box, button, failure, icon, iconButton, refill } from "../web/kit.js";
import { post } from "../web/post.js";
import { browserStore } from "../web/storage.js";
import { Channel } from "./channel.js";
import { Corners } from "./corners.js";
import { Float } from "./float.js";
import { PlanScreen } from "./plan.js";
import { reviewScreen, showProgress } from "./review.js";
import { Share } from "./share.js";
import { startScreen } from "./start.js";

const CHOICES = "choices";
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
const QUIET = new Set(["show", "refresh", "remember"]); // they leave a refusal on the screen
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const PREFETCH = 150; // ms after a view, so that asking for the next picture does not delay this one
const POLL = 500; // ms between looks at a review that is being made

class Hints {
  channel = new Channel();
  float = new Float();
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
      onRecording: (file) => this.#sendRecording(file),
      onRefused: (sentence) => this.#note(false, sentence),
      onDrag: (over) => this.element.classList.toggle("dragging", over),
    });
    this.share = new Share({
      address: () => `/visits/${this.view.visit}/frame`,
      onHint: (url) => {
        this.float.show(url);
        if (this.element.isConnected) this.send("refresh");
      },
      onChange: (problem) => this.#note(false, problem),
    });
    this.plan = new PlanScreen(this.intake, this.send, (url) => this.float.show(url));
    this.sharing = box("live");
    this.review = box("review");
    this.problem = box("problem");
    this.start = box("start");
    this.corners = box("marking");
    this.element = box(
      "hints",
      this.problem,
      this.sharing,
      this.start,
      this.corners,
      this.review,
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
    if (!QUIET.has(verb)) this.#refusal = "";
    this.channel.send(verb, details);
    this.#draw();
  };

  update(view, setStateValue) {
    if (view.uploads !== this.view?.uploads) {
      [this.#uploading, this.#refusal] = [false, ""];
      this.intake.arrived();
      this.element.scrollIntoView({ block: "start" });
    }
    const kept = browserStore.get(CHOICES);
    const fresh = view.visit !== this.view?.visit;
    this.view = view;
    this.channel.connect(setStateValue, view.confirmed);
    if (fresh && kept) this.send("remember", { choices: kept });
    browserStore.set(CHOICES, { ...kept, ...view.choices });
    this.#draw();
    clearTimeout(this.later);
    this.later =
      view.review && !view.review.done
        ? setTimeout(() => this.element.isConnected && this.send("refresh"), POLL)
        : setTimeout(() => this.#fetchAhead(), PREFETCH);
  }

  async #sendRecording(file) {
    const most = this.view.limits.recording;
    if (file.size > most)
      return this.#note(false, `The recording is over ${most / 2 ** 30} GB: cut it into parts.`);
    this.#note(true, "");
    try {
      await post(
        `/visits/${this.view.visit}/recording?name=${encodeURIComponent(file.name)}`,
        file,
      );
      this.send("refresh");
    } catch (error) {
      this.#note(false, error.message);
    }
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
      () => view.start && startScreen(view.start, this.intake, this.share, send),
    );
    refill(
      this.corners,
      view.corners?.serial,
      () => view.corners && new Corners(view.corners, view.games, this.intake, send).element,
    );
    const { review } = view;
    refill(
      this.review,
      review && [review.name, review.done, review.folder],
      () => review && reviewScreen(review, send),
    );
    if (review && !review.done) showProgress(this.review, review);
    refill(
      this.sharing,
      [this.share.active, Boolean(view.plan)],
      () => this.share.active && this.#sharingNotice(),
    );
    this.plan.element.hidden = !view.plan;
    if (view.plan) this.plan.update(view.plan, view.games, pending);
  }

  #sharingNotice() {
    const found = Boolean(this.view.plan);
    const float = () =>
      this.float.open().catch((error) => this.#note(false, `It cannot float: ${error.message}`));
    return box(
      "notice sharing",
      icon("window"),
      el("p", { role: "status" }, found ? "Following the shared window." : "Looking for a board…"),
      found && Float.possible && button("Float above the game", float, { icon: "float" }),
      button("Stop sharing", () => this.share.stop(), { icon: "close" }),
    );
  }

  #alert(sentence) {
    const dismiss = () => {
      this.#dismissed = sentence;
      this.#draw();
    };
    return failure(sentence, iconButton("close", "Dismiss", dismiss));
  }
}

let hints; // one for the page, so that a window stays shared while another view is open

export default function ({ data, parentElement, setStateValue }) {
  hints ??= new Hints(data.limits);
  if (hints.element.parentNode !== parentElement) parentElement.append(hints.element);
  hints.update(data, setStateValue);
  return hints.listen();
}
