// What a game's own script extends. It turns input into moves, and never judges one.

import { sleep } from "../../board/dom.js";
import { playPhase } from "../../board/phases.js";
import { button, primary } from "../../web/kit.js";
import { counted, figure } from "../../web/words.js";
import { confetti, floatText } from "./effects.js";

/** Each game's class of Controls, by the game's name. */
export const CONTROLS = new Map();

const LOOK_MS = 450; // how long the solver's move is shown before it is made

export class Controls {
  static tappable = true; // false: the board is only a picture
  bestAtEnd = false; // the score can still fall, so only a finished game sets a best score

  constructor(match) {
    const { board, screen, signal } = match;
    this.match = match;
    this.board = board;
    this.screen = screen;
    this.signal = signal;
  }

  /** How to play, said when a game begins. */
  help() {
    return "";
  }

  /** What happens when the game is chosen and none is under way. */
  greet() {
    this.match.start();
  }

  /** The engine has answered with `view`, which is yet to be animated. */
  record(_view) {}

  /** The game has come to rest at `view`. */
  show(_view) {}

  tap(_cell, _event) {}

  point(_cell, _event) {}

  /** The figures above the board. */
  figures({ score, best }, view) {
    return { Score: figure(score), Best: best === undefined ? "–" : figure(best), ...view.status };
  }

  /** The position on which a hint is wanted. */
  position() {
    return this.match.view.position;
  }

  showHint(hint) {
    this.board.mark("hint", hint?.marks);
  }

  /** Show the solver's move as a player would prepare it. */
  async demonstrate(hint) {
    this.showHint(hint);
    await sleep(LOOK_MS);
  }

  /** Make the move that was demonstrated. */
  make(move) {
    return this.match.play(move, { bySolver: true });
  }

  /** Show what a move did, and then what chance did. */
  async animate(steps, _move) {
    for (const { phases, points } of steps) {
      const scoring = phases.find((phase) => phase.cleared.length);
      for (const phase of phases) {
        if (points && phase === scoring) floatText(this.board, phase.cleared, `+${figure(points)}`);
        await playPhase(this.board, phase);
      }
    }
  }

  /** Show the panel of a game that has ended. `remark` is about the best score. */
  finish(view, remark) {
    const { match } = this;
    if (view.outcome === "won") confetti(this.screen.arena);
    this.screen.showPanel(
      view.outcome === "won" ? "You won!" : "Game over",
      `${counted(match.score, "point")}. ${remark}`,
      primary("Play again", () => match.start()),
      button("Replay this deal", () => match.replay()),
    );
  }
}
