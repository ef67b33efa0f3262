// Columns' well: the board, the rows above it through which a piece enters, and that piece.
//
// A piece is { column, row, tiles }, as in a position: the row is its top tile's.

import { Board, EMPTY } from "../../board/board.js";
import { tween } from "../../board/dom.js";
import { offset } from "../../board/phases.js";
import { box } from "../../web/kit.js";

export class Well {
  #above = new Board({ label: "Above the well" });
  #heights = null; // of the columns; not known while the engine works out a landing
  piece = null;

  constructor(board) {
    this.board = board;
    this.element = box("well");
    this.#above.element.classList.add("above");
    board.element.replaceWith(this.element);
    this.element.append(this.#above.element, board.element);
  }

  get #lowest() {
    return this.piece.row + this.piece.tiles.length - 1;
  }

  /** Is the piece on the floor or on a tile? */
  get resting() {
    return this.#lowest >= this.#floor(this.piece.column);
  }

  settle({ heights, length }) {
    const { rows, columns, sprites } = this.board;
    this.#heights = heights;
    this.#above.draw(Array(length - 1).fill(EMPTY.repeat(columns)), sprites);
    this.element.style.setProperty("--shape", columns / (rows + length - 1));
  }

  hold(piece) {
    this.piece = piece;
    this.element.dataset.piece = piece ? `${piece.tiles} ${piece.row},${piece.column}` : "";
    const tiles = (kind, row, shift = 0) =>
      [...(piece?.tiles ?? "")].map((code, index) => {
        return { kind, code, cells: [[row + index + shift, piece.column]] };
      });
    this.board.mark("landing", piece && this.#heights ? tiles("landing", this.#landingRow) : []);
    this.board.mark("piece", tiles("piece", piece?.row));
    this.#above.mark("piece", tiles("piece", piece?.row, this.#above.rows));
  }

  shift(by) {
    const column = this.piece.column + by;
    const free = this.board.cell([0, column]) && this.#lowest <= this.#floor(column);
    if (free) this.hold({ ...this.piece, column });
  }

  cycle() {
    const { tiles } = this.piece;
    this.hold({ ...this.piece, tiles: tiles.slice(1) + tiles[0] });
  }

  lower() {
    if (!this.resting) this.hold({ ...this.piece, row: this.piece.row + 1 });
  }

  /** Let the piece fall to where it rests, and return that as a move. */
  drop() {
    const [{ column, row, tiles }, top] = [this.piece, this.#landingRow];
    [...tiles].forEach((code, index) => {
      const at = [top + index, column];
      const frames = { transform: [offset([row + index, column], at), "none"] };
      this.board.set(at, code);
      tween(this.board.tile(at), frames, { duration: 12 * (top - row), easing: "ease-in" });
    });
    this.#heights = null;
    this.hold(null);
    return { column, tiles };
  }

  get #landingRow() {
    return this.#floor(this.piece.column) - this.piece.tiles.length + 1;
  }

  /** The lowest free row of a column. While a game goes on, the top row is always free. */
  #floor(column) {
    return this.#heights ? this.board.rows - 1 - this.#heights[column] : 0;
  }
}
