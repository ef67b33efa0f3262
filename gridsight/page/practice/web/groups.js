// Controls for games in which a tap takes a group. The engine sends the groups with each view.

import { sameCell } from "../../board/dom.js";
import { shake } from "../../board/phases.js";
import { Controls } from "./controls.js";

export class GroupControls extends Controls {
  #hovered = null; // a finger leaves nothing to point with; a mouse or the keyboard's cursor stays

  /** Point at a group of `view.preview.groups`, or at none. */
  showGroup(group, _cell) {
    this.board.mark("pointed", group ? [{ kind: "act filled", cells: group.cells }] : []);
  }

  show(_view) {
    this.#pointAt(this.#hovered);
  }

  point(cell, event) {
    this.#hovered = event.pointerType === "touch" ? null : cell;
    if (!this.match.busy) this.#pointAt(cell);
  }

  /** A tap on tiles that are still moving is dropped: it was aimed at a board that is gone. */
  async tap(cell) {
    if (this.match.busy) return;
    this.showGroup(null);
    if (!(await this.match.play({ tap: cell }))) shake(this.board, cell);
  }

  make(move) {
    this.showGroup(null);
    return super.make(move);
  }

  #pointAt(cell) {
    const groups = this.match.view?.preview.groups ?? [];
    this.showGroup(
      groups.find(({ cells }) => cells.some((at) => sameCell(at, cell))),
      cell,
    );
  }
}
