// Color Lines: tap a ball, then the cell to which it is to travel.

import { EMPTY, looseTiles } from "../../board/board.js";
import { el, sameCell } from "../../board/dom.js";
import { shake } from "../../board/phases.js";
import { box } from "../../web/kit.js";
import { CONTROLS, Controls } from "../web/controls.js";

class LinesControls extends Controls {
  #queue = box("queue");
  #chosen = null;

  constructor(match) {
    super(match);
    this.screen.under.append(this.#queue);
  }

  help() {
    return "Tap a ball, then an empty cell that it can reach.";
  }

  show({ parts: [{ label, cells }], position }) {
    const names = cells.flat().map((code) => this.match.sprites[code].name);
    const balls = looseTiles(cells, this.match.sprites, `${label}: ${names.join(", ")}`);
    this.#queue.replaceChildren(el("span", {}, label), balls);
    const arrival = ([r, c, code]) => ({ kind: "coming", cells: [[r, c]], code });
    this.board.mark("arrivals", (position.arrivals ?? []).map(arrival));
    this.#choose(null);
  }

  /** Balls stay where they are while others move, so a quick tap can wait for its turn. */
  async tap(cell) {
    await this.match.settled();
    const from = this.#chosen;
    if (this.board.face(cell) !== EMPTY) return this.#choose(sameCell(cell, from) ? null : cell);
    if (!from) return this.screen.say("Tap a ball first.");
    this.#choose(null);
    if (await this.match.play({ from, to: cell })) return;
    this.#choose(from);
    this.board.mark("blocked", [{ kind: "hit", cells: [cell] }]);
    shake(this.board, from);
  }

  make(move) {
    this.#choose(null);
    return super.make(move);
  }

  #choose(cell) {
    if (this.#chosen) this.board.cell(this.#chosen)?.removeAttribute("aria-selected");
    if (cell) this.board.cell(cell).ariaSelected = "true";
    this.board.mark("blocked");
    this.board.mark("chosen", cell ? [{ kind: "act", cells: [cell] }] : []);
    this.#chosen = cell;
  }
}

CONTROLS.set("lines", LinesControls);
