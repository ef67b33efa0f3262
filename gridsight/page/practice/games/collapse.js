// Collapse: a run of levels. Tap a group or a special.

import { el } from "../../board/dom.js";
import { box, button, primary } from "../../web/kit.js";
import { counted } from "../../web/words.js";
import { CONTROLS } from "../web/controls.js";
import { confetti } from "../web/effects.js";
import { GroupControls } from "../web/groups.js";
import { playTurn } from "./collapse-turn.js";

class CollapseControls extends GroupControls {
  #goals = el("ul", { class: "goals", "aria-label": "Obstacles left" });

  constructor(match) {
    super(match);
    this.screen.under.append(this.#goals);
    this.lastLevel = match.game.settings.find(({ key }) => key === "level").bounds[1];
  }

  help() {
    return "Tap two or more cubes of one colour, or a rocket or TNT. Clear every obstacle in time.";
  }

  /** The level to play next; one more than the last when all are won. */
  get #current() {
    return this.match.progress.get("levels", this.match.game.name) ?? 1;
  }

  /** The level on the board; null for a position from Hints. */
  get #level() {
    return this.match.log.adopted ? null : this.match.log.settings.level;
  }

  async greet() {
    await this.match.leave();
    const finished = this.#current > this.lastLevel;
    const jump = (_, index) => {
      const [level, won] = [index + 1, index + 1 < this.#current];
      const attributes = { "aria-label": `Jump to level ${level}`, class: won && "passed" };
      return button(String(level), () => this.#play(level), attributes);
    };
    const start = primary(finished ? "Finished" : `Level ${this.#current}`, () =>
      this.#play(this.#current),
    );
    start.disabled = finished;
    this.#goals.replaceChildren();
    this.screen.showPanel(
      this.match.game.title,
      finished ? "You have won the last level." : "Clear every obstacle before the moves run out.",
      start,
      el("p", { class: "quiet" }, "Or jump to any level"),
      box("levels", ...Array.from({ length: this.lastLevel }, jump)),
    );
  }

  record({ outcome }) {
    if (outcome !== "won" || !this.#level) return;
    const advance = (current = 1) => Math.max(current, this.#level + 1);
    this.match.progress.update("levels", this.match.game.name, advance);
  }

  show(view) {
    const goal = ({ name, code, left }) => {
      const icon = el("img", { src: this.match.sprites[code].url, alt: name, title: name });
      return el("li", {}, icon, el("b", {}, String(left)));
    };
    const back = button("Levels", () => this.greet());
    this.#goals.replaceChildren(...view.preview.obstacles.map(goal), el("li", {}, back));
    super.show(view);
  }

  figures(scores, view) {
    const { Score, Best } = super.figures(scores, view);
    const left = view.preview.obstacles.reduce((sum, obstacle) => sum + obstacle.left, 0);
    const level = this.#level && { Level: String(this.#level) };
    return { ...level, "Moves left": view.status.Moves, Obstacles: String(left), Score, Best };
  }

  animate(steps, { tap }) {
    return playTurn(this.board, steps, tap);
  }

  finish({ outcome, position }) {
    const back = button("Back to the levels", () => this.greet());
    if (outcome === "won") return this.#celebrate(position.moves, back);
    const why = position.moves ? "Nothing can be tapped any more." : "No moves are left.";
    const again = primary("Try again", () => this.#again());
    const replay = button("Replay this deal", () => this.match.replay());
    this.screen.showPanel("Level lost", why, again, replay, back);
  }

  #celebrate(spare, back) {
    const level = this.#level;
    const again = button("Play again", () => this.#again());
    const ways =
      level && level < this.lastLevel
        ? [primary(`Level ${level + 1}`, () => this.#play(level + 1)), again, back]
        : [primary("Continue", () => this.greet()), again];
    const title = level ? `Level ${level} won!` : "You won!";
    this.screen.showPanel(title, `With ${counted(spare, "move")} to spare.`, ...ways);
    confetti(this.screen.arena);
  }

  #play(level) {
    this.match.start({ ...this.match.settings, level });
  }

  #again() {
    if (this.#level) this.#play(this.#level);
    else this.match.adopt(this.match.log.adopted);
  }
}

CONTROLS.set("collapse", CollapseControls);
