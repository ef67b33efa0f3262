// The solver in the browser's eyes: hints, a word on each move, and games that it plays itself.

import { sleep } from "../../board/dom.js";

const THINKING = "The solver is thinking…";
const WARMING = "The solver is warming up, which can take a minute the first time…";
const WARMING_POLLS = 12; // each takes a tenth of a second on the server
const SLOW_POLL_MS = 500;

export class Coach {
  #watch = null; // stands for one spell of watching
  #word = null; // stands for the last thing asked, whose answer alone is still wanted
  asking = false;

  constructor(match) {
    this.match = match;
  }

  get watching() {
    return this.#watch !== null;
  }

  /** Forget what was asked: the game has moved on. */
  hush() {
    this.#word = null;
    this.asking = false;
    this.match.controls.showHint(null);
  }

  async hint() {
    await this.match.settled();
    const hint = await this.#advice();
    if (hint) this.match.controls.showHint(hint);
  }

  /** Say how the move of a "play" request compares with the solver's. */
  async judge(request) {
    const verdict = await this.#poll("verdict", request, () => {});
    if (verdict) this.match.screen.say(verdict.text);
  }

  async watch() {
    const { match } = this;
    this.#watch = {};
    const watch = this.#watch;
    match.refresh();
    await match.settled();
    while (this.#watch === watch && !match.signal.aborted) {
      const hint = await this.#advice();
      if (!hint?.move || this.#watch !== watch) break;
      await match.controls.demonstrate(hint);
      if (this.#watch !== watch || !(await match.controls.make(hint.move))) break;
    }
    if (this.#watch === watch) this.stopWatching();
  }

  stopWatching() {
    this.#watch = null;
    this.match.refresh();
  }

  async #advice() {
    const { controls, screen, view } = this.match;
    if (!view || view.outcome) return null;
    const wait = (polls) => {
      if (polls >= WARMING_POLLS) screen.say(WARMING);
      else if (!this.watching) screen.say(THINKING);
    };
    const hint = await this.#poll("hint", { position: controls.position() }, wait);
    if (hint) screen.say(hint.text);
    return hint;
  }

  /** Ask until the solver has an answer; null if it is no longer wanted by then. */
  async #poll(ask, details, onWait) {
    this.#word = {};
    const word = this.#word;
    const wanted = () => this.#word === word && !this.match.signal.aborted;
    this.asking = ask === "hint";
    try {
      for (let polls = 0; wanted(); polls++) {
        const answer = await this.match.ask(ask, details);
        if (!wanted()) break;
        if (!answer.pending) return answer;
        onWait(polls);
        if (polls >= WARMING_POLLS) await sleep(SLOW_POLL_MS);
      }
    } catch (error) {
      if (wanted()) this.match.screen.say(error.message);
    } finally {
      if (wanted()) this.asking = false;
    }
    return null;
  }
}
