// Collapse: a run of levels. Tap a group or a special; rockets fly and TNT bursts.

import { el } from "../../board/dom.js";
import { playPhase, WAVE } from "../../board/phases.js";
import { CONTROLS } from "../web/controls.js";
import { confetti, flourish } from "../web/effects.js";
import { GroupControls } from "../web/groups.js";
import { counted, plain, primary } from "../web/widgets.js";

const ROCKETS = ["hro", "vro"]; // by the axis along which each flies: across, down
const TNT = "t";

class CollapseControls extends GroupControls {
  #goals = el("ul", { class: "goals", "aria-label": "Obstacles left" });

  constructor(match) {
    super(match);
    this.screen.under.append(this.#goals);
    [, this.lastLevel] = match.game.settings.find(({ key }) => key === "level").bounds;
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
      return plain(String(level), () => this.#play(level), attributes);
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
      el("div", { class: "levels" }, ...Array.from({ length: this.lastLevel }, jump)),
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
    const levels = el(
      "li",
      {},
      plain("Levels", () => this.greet()),
    );
    this.#goals.replaceChildren(...view.preview.obstacles.map(goal), levels);
    super.show(view);
  }

  figures(scores, view) {
    const { Score, Best } = super.figures(scores, view);
    const left = view.preview.obstacles.reduce((sum, obstacle) => sum + obstacle.left, 0);
    const level = this.#level && { Level: String(this.#level) };
    return { ...level, "Moves left": view.status.Moves, Obstacles: String(left), Score, Best };
  }

  /** The fall that ends a move runs together with the refill. */
  async animate([move, chance], { tap }) {
    const [refill, ...later] = chance.phases;
    const falls = move.phases.at(-1).moved.length && refill?.placed.length;
    for (const phase of falls ? move.phases.slice(0, -1) : move.phases) {
      const origin = phase.swept.length ? this.#fire(phase, tap) : undefined;
      await playPhase(this.board, { ...phase, origin });
    }
    const arrival = falls ? { ...refill, moved: move.phases.at(-1).moved } : refill;
    for (const phase of arrival ? [arrival, ...later] : []) {
      await playPhase(this.board, phase, { rain: true });
    }
  }

  finish({ outcome, position }) {
    const { match, screen } = this;
    const level = this.#level;
    const back = plain("Back to the levels", () => this.greet());
    if (outcome === "won") {
      const onward =
        level &&
        level < this.lastLevel &&
        primary(`Level ${level + 1}`, () => this.#play(level + 1));
      const spare = `With ${counted(position.moves, "move")} to spare.`;
      const again = plain("Play again", () => this.#again());
      confetti(screen.arena);
      const ways = onward
        ? [onward, again, back]
        : [primary("Continue", () => this.greet()), again];
      screen.showPanel(level ? `Level ${level} won!` : "You won!", spare, ...ways);
    } else {
      const why = position.moves ? "Nothing can be tapped any more." : "No moves are left.";
      const replay = plain("Replay this deal", () => match.replay());
      screen.showPanel(
        "Level lost",
        why,
        primary("Try again", () => this.#again()),
        replay,
        back,
      );
    }
  }

  #play(level) {
    this.match.start({ ...this.match.settings, level });
  }

  #again() {
    if (this.#level) this.#play(this.#level);
    else this.match.adopt(this.match.log.adopted);
  }

  /** Launch what an explosion's phase fires, and return the cell from which it does. */
  #fire({ swept, cleared }, tap) {
    const { board } = this;
    const fired = cleared.filter((at) => [...ROCKETS, TNT].includes(board.face(at)));
    const origin = fired.length > 1 ? tap : fired[0]; // only a tapped cluster fires as one
    const tnts = fired.filter((at) => board.face(at) === TNT).length;
    if (tnts) this.#burst(origin);
    if (tnts < 2 && tnts < fired.length)
      ROCKETS.forEach((_, axis) => this.#launch(swept, origin, axis));
    return origin;
  }

  /** Two rockets along each row (axis 0) or column (axis 1) that is swept from end to end. */
  #launch(swept, origin, axis) {
    const { board } = this;
    const length = axis ? board.rows : board.columns;
    for (const line of new Set(swept.map((at) => at[axis]))) {
      if (swept.filter((at) => at[axis] === line).length < length) continue;
      const cell = board.cell(axis ? [origin[0], line] : [line, origin[1]]);
      for (const way of [-1, 1]) {
        const style = `background-image: ${board.image(ROCKETS[axis])}`;
        const transform = [
          "scale(1.2)",
          `translate${"XY"[axis]}(${100 * way * length}%) scale(1.2)`,
        ];
        flourish(
          cell,
          el("span", { class: "mark rocket", style }),
          { transform },
          { duration: WAVE * length },
        );
      }
    }
  }

  #burst(origin) {
    const frames = { transform: ["scale(0.5)", "scale(7)"], opacity: [1, 0.8, 0] };
    flourish(this.board.cell(origin), el("span", { class: "mark burst" }), frames, {
      duration: 380,
      easing: "ease-out",
    });
  }
}

CONTROLS.set("collapse", CollapseControls);
