// Columns in real time. The piece falls and is steered here, and each landing goes to the engine.
// The next piece can be steered at once, in the top row, while the chain still runs.

import { looseTiles } from "../../board/board.js";
import { el, sleep } from "../../board/dom.js";
import { playPhase } from "../../board/phases.js";
import { box, button, primary } from "../../web/kit.js";
import { figure } from "../../web/words.js";
import { CONTROLS, Controls } from "../web/controls.js";
import { floatText } from "../web/effects.js";
import { Keys } from "../web/keys.js";
import { Well } from "./columns-well.js";

const ACTIONS = {
  left: { label: "Left", key: "ArrowLeft", sign: "back", repeats: true },
  right: { label: "Right", key: "ArrowRight", sign: "next", repeats: true },
  down: { label: "Down", key: "ArrowDown", sign: "down", repeats: true },
  cycle: { label: "Cycle", key: "ArrowUp", sign: "cycle" },
  drop: { label: "Drop", key: "Space", sign: "drop" },
  pause: { label: "Pause", key: "KeyP" },
};
const TICK_MS = 25;
const LONGEST_TICK_MS = 250; // a browser that stalls does not drop the piece meanwhile
const LOCK_MS = 350; // at any level, a piece that has come to rest can be steered this long
const HOLD_MS = [220, 70]; // a held button repeats after the first, at the second
const LANDING_MS = 120; // the piece is seen to land before its run vanishes
const STEER_MS = 90; // between two of the solver's key presses

const clockText = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

class ColumnsControls extends Controls {
  static tappable = false;
  #well = new Well(this.board);
  #keys = new Keys(this.match, ACTIONS, (action, event) => this.#pressKey(action, event));
  #next = box("next");
  #chain = el("p", { class: "chain" });
  #resume = primary("Start", () => this.#run("running"));
  #pause = button("Pause", () => this.#run("paused"));
  #pace = "ready"; // or "running", "paused", or "watched" while the solver steers
  #fallen = 0; // milliseconds since the piece last fell a row
  #spent = 0; // milliseconds on this piece
  #landed = false; // the next view follows a landing, and its piece is being steered already
  #dropWanted = false; // Drop was pressed while the last landing was being worked out

  constructor(match) {
    super(match);
    const side = box("side", "Next", this.#next, this.#pause, this.#chain);
    const pads = Object.keys(ACTIONS).filter((name) => ACTIONS[name].sign);
    this.#well.element.append(this.#resume, side);
    this.screen.under.append(box("pads", ...pads.map((name) => this.#pad(name))));
    this.screen.more.append(this.#keys.element);
    this.#startClock();
    this.#run("ready");
  }

  help() {
    const keys = ["left", "right", "cycle", "drop"].map(
      (a) => `${ACTIONS[a].label}: ${this.#keys.name(a)}`,
    );
    const how = matchMedia("(pointer: coarse)").matches
      ? "Steer with the buttons"
      : keys.join(". ");
    return `Line up three alike: across, down or diagonally. ${how}.`;
  }

  show({ position, preview, outcome }) {
    const goesOn = this.#landed && !outcome;
    this.#well.settle(preview);
    const piece = goesOn ? this.#well.piece : position.falling;
    this.#well.hold(outcome ? null : piece);
    this.#showNext(position.next);
    this.#fallen = this.#spent = 0;
    this.#landed = false;
    if (goesOn) return;
    this.#chain.textContent = "";
    this.#run("ready");
    this.#resume.focus({ preventScroll: true });
  }

  figures(scores, view) {
    const figures = super.figures(scores, view);
    if (this.#secondsLeft !== null) figures.Time = clockText(Math.ceil(this.#secondsLeft));
    return figures;
  }

  position() {
    return { ...super.position(), falling: this.#well.piece };
  }

  async demonstrate(hint) {
    const well = this.#well;
    this.#run("watched");
    this.showHint(hint);
    while (!this.signal.aborted) {
      await sleep(STEER_MS);
      if (this.#pace !== "watched" || !this.match.coach.watching) return;
      const { column, tiles } = well.piece;
      if (tiles !== hint.move.tiles) well.cycle();
      else if (column !== hint.move.column) well.shift(Math.sign(hint.move.column - column));
      else return sleep(STEER_MS);
    }
  }

  make() {
    return this.#land({ bySolver: true });
  }

  async animate(steps) {
    this.#chain.textContent = "";
    this.#landed = true;
    let links = 0;
    for (const { phases, points } of steps) {
      for (const phase of phases) {
        if (phase.cleared.length && !links) await sleep(LANDING_MS);
        if (phase.cleared.length && points) this.#showLink(++links, phase, points);
        // A bomb has been drawn where it landed, and is no tile of the engine's board.
        const bomb = phase.swept.filter((at) => /\d/.test(this.board.face(at)));
        await playPhase(this.board, { ...phase, cleared: [...phase.cleared, ...bomb] });
      }
    }
  }

  #showLink(link, phase, points) {
    floatText(this.board, phase.cleared, link > 1 ? `Chain ${link}` : `+${figure(points)}`);
    if (link > 1) this.#chain.textContent = `Chain of ${link}`;
  }

  #showNext(tiles = "") {
    const names = [...tiles].map((code) => this.match.sprites[code].name).join(", ");
    this.#next.replaceChildren(looseTiles([...tiles], this.match.sprites, `Next piece: ${names}`));
  }

  get #secondsLeft() {
    const clock = this.match.view?.preview.clock ?? null;
    return clock === null ? null : Math.max(0, clock - this.#spent / 1000);
  }

  #run(pace) {
    const stopped = pace === "ready" || pace === "paused";
    if (pace !== "watched" && this.match.coach.watching) this.match.coach.stopWatching();
    if (stopped) this.#dropWanted = false;
    this.#pace = pace;
    this.#resume.textContent = pace === "ready" ? "Start" : "Resume";
    this.#resume.hidden = !stopped || !this.match.playing;
    this.#pause.disabled = stopped;
  }

  #startClock() {
    let last = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      this.#tick(Math.min(now - last, LONGEST_TICK_MS));
      last = now;
    }, TICK_MS);
    this.signal.addEventListener("abort", () => clearInterval(timer));
  }

  #tick(ms) {
    const { match } = this;
    if (this.#pace === "ready" || this.#pace === "paused") return;
    const away = document.hidden || this.screen.element.querySelector("dialog");
    if (away || (this.#pace === "watched" && !match.coach.watching)) return this.#run("paused");
    if (match.busy || match.coach.asking || !match.playing) return;
    const shown = Math.ceil(this.#secondsLeft);
    this.#spent += ms;
    if (Math.ceil(this.#secondsLeft) !== shown) match.refresh();
    if (this.#secondsLeft === 0 || this.#dropWanted) this.#land();
    else if (this.#pace === "running") this.#fall(ms);
  }

  #fall(ms) {
    const row = 1000 * this.match.view.preview.seconds_per_row;
    this.#fallen += ms;
    if (!this.#well.resting && this.#fallen >= row) {
      this.#fallen -= row;
      this.#well.lower();
    } else if (this.#well.resting && this.#fallen >= Math.max(row, LOCK_MS)) {
      this.#land();
    }
  }

  async #land({ bySolver = this.#pace === "watched" } = {}) {
    const { busy, playing, view } = this.match;
    if (busy || !playing) return false;
    const { next: tiles } = view.position;
    const milliseconds = Math.ceil(this.#spent);
    const move = this.#well.drop();
    this.#dropWanted = false;
    this.#well.hold({ column: view.preview.entry, row: 1 - tiles.length, tiles });
    this.#showNext();
    return this.match.play(move, { bySolver, milliseconds });
  }

  /** Do an action, if the game is in a state to take it. */
  #act(action) {
    const well = this.#well;
    if (!this.match.playing) return false;
    if (action === "pause") this.#run(this.#pause.disabled ? "running" : "paused");
    else if (this.#pace !== "paused") this.#run("running");
    else return false;
    if (action === "left" || action === "right") well.shift(action === "left" ? -1 : 1);
    if (action === "cycle") well.cycle();
    if (action === "down" && !well.resting) {
      well.lower();
      this.#fallen = 0;
    }
    if (action === "drop") {
      this.#dropWanted = true;
      this.#land();
    }
    return true;
  }

  #pressKey(action, event) {
    // While nothing falls, Space and Enter belong to the button that the keyboard is on.
    const onButton = event.composedPath()[0].matches?.(":is(button, summary):focus-visible");
    if (this.#pause.disabled && onButton && ["Space", "Enter"].includes(event.code)) return false;
    return (event.repeat && !ACTIONS[action].repeats) || this.#act(action);
  }

  #pad(action) {
    const { label, sign, repeats } = ACTIONS[action];
    let timer;
    const press = (wait) => {
      if (this.signal.aborted || !this.#act(action) || !repeats) return;
      timer = setTimeout(press, wait, HOLD_MS[1]);
    };
    const release = () => clearTimeout(timer);
    const onclick = (event) => !event.pointerType && event.detail === 0 && this.#act(action);
    return button(label, onclick, {
      icon: sign,
      onpointerdown: () => {
        release();
        press(HOLD_MS[0]);
      },
      onpointerup: release,
      onpointerleave: release,
      oncontextmenu: (event) => event.preventDefault(),
    });
  }
}

CONTROLS.set("columns", ColumnsControls);
