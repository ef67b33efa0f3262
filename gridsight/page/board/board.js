// A grid of tiles that knows no game's rules. A cell is [row, column].
//
//   const board = new Board({ label, onTap(cell, event), onPoint(cell or null, event) });
//   parent.append(board.element);
//   board.draw(faces, sprites);  // rows of art codes; code → { url, name }
//   board.mark("a layer", [{ kind: "doubtful", cells: [[3, 4]], text: "?" }]);
//   await playPhase(board, phase);  // phases.js
//
// With no onTap it is only a picture. It is as wide as its parent, but no taller than the CSS
// variable --board-height. Tests find a cell by [data-cell="3,4"], and its tile in data-face.

import { el, sameCell } from "./dom.js";

export const EMPTY = ".";
const ARROWS = { ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowDown: [1, 0], ArrowLeft: [0, -1] };
const EDGES = { top: [-1, 0], right: [0, 1], bottom: [1, 0], left: [0, -1] };
let boardsMade = 0;

export class Board {
  rows = 0;
  columns = 0;
  sprites = {};
  #cells = [];
  #layers = new Map();
  #cursor = [0, 0];
  #pointed = null;
  #id = `board-${++boardsMade}`;

  constructor({ label = "Board", onTap = null, onPoint = (_cell, _event) => {} } = {}) {
    this.element = el("div", { class: "board", role: onTap ? "grid" : "img", "aria-label": label });
    this.onTap = onTap;
    this.onPoint = onPoint;
    if (onTap) this.#listen();
  }

  /** Show these faces. The marks stay, unless the size changes. */
  draw(faces, sprites = this.sprites) {
    this.sprites = sprites;
    const [rows, columns] = [faces.length, faces[0]?.length ?? 0];
    if (rows !== this.rows || columns !== this.columns) this.#build(rows, columns);
    this.element.style.setProperty("--empty", this.image(EMPTY));
    for (const [r, row] of faces.entries()) {
      for (const [c, code] of [...row].entries()) this.set([r, c], code);
    }
  }

  set(at, code) {
    const [cell, tile] = [this.cell(at), this.tile(at)];
    if (!cell) return;
    const sprite = this.sprites[code];
    if (cell.dataset.face === code && tile.sprite === sprite?.url) return;
    cell.dataset.face = code;
    cell.ariaLabel = `row ${at[0] + 1}, column ${at[1] + 1}: ${sprite?.name ?? code}`;
    tile.sprite = sprite?.url;
    tile.style.backgroundImage = code === EMPTY ? "none" : this.image(code);
  }

  /** @param {number[]} at */
  cell([r, c]) {
    return this.#cells[r]?.[c];
  }

  tile(at) {
    return this.cell(at)?.firstChild;
  }

  face(at) {
    return this.cell(at)?.dataset.face;
  }

  /** An art code's sprite, as a CSS image. */
  image(code) {
    return this.sprites[code] ? `url("${this.sprites[code].url}")` : "none";
  }

  /** A cell's side in CSS pixels. */
  get pitch() {
    return this.element.getBoundingClientRect().width / this.columns;
  }

  /** Where a point of the window lies, in rows and columns with their fractions. */
  locate(x, y) {
    const { left, top } = this.element.getBoundingClientRect();
    return [(y - top) / this.pitch, (x - left) / this.pitch];
  }

  /** The cell at a point of the window, or null. */
  cellAt(x, y) {
    const at = this.locate(x, y).map(Math.floor);
    return this.cell(at) ? at : null;
  }

  /**
   * Replace one layer's marks. Each is { kind, cells, text, code }: the kind is a class of
   * board.css, the text stands on each cell, and the code's sprite fills it.
   */
  mark(layer, marks = []) {
    for (const element of this.#layers.get(layer) ?? []) element.remove();
    this.#layers.set(
      layer,
      marks.flatMap((mark) => this.#drawMark(mark)),
    );
  }

  #drawMark({ kind, cells, text, code }) {
    const members = new Set(cells.map(String));
    return cells
      .filter((at) => this.cell(at))
      .map(([r, c]) => {
        const element = el("span", { class: `mark ${kind}` }, text && el("b", {}, text));
        for (const [edge, [down, right]] of Object.entries(EDGES)) {
          if (members.has(String([r + down, c + right]))) element.classList.add(`open-${edge}`);
        }
        if (code) element.style.backgroundImage = this.image(code);
        return this.cell([r, c]).appendChild(element);
      });
  }

  #build(rows, columns) {
    this.rows = rows;
    this.columns = columns;
    this.#cells = Array.from({ length: rows }, (_, r) =>
      Array.from({ length: columns }, (_, c) => this.#newCell(r, c)),
    );
    this.element.style.setProperty("--rows", rows);
    this.element.style.setProperty("--columns", columns);
    this.element.replaceChildren(
      ...this.#cells.map((row) => el("div", { class: "board-row", role: "row" }, ...row)),
    );
    if (this.onTap && rows) this.#moveCursor([0, 0]);
  }

  #newCell(r, c) {
    const id = `${this.#id}-${r}-${c}`;
    const attributes = { id, class: "cell", role: "gridcell", "data-cell": `${r},${c}` };
    return el("div", attributes, el("span", { class: "tile" }));
  }

  #listen() {
    const on = (type, listener) => this.element.addEventListener(type, listener);
    const pointAt = (event) => this.#point(this.cellAt(event.clientX, event.clientY), event);
    this.element.tabIndex = 0;
    on("click", (event) => {
      const at = event.target.closest(".cell")?.dataset.cell.split(",").map(Number);
      if (!at) return;
      this.#moveCursor(at);
      this.onTap(at, event);
    });
    on("pointerdown", pointAt);
    on("pointermove", pointAt);
    on("pointerleave", (event) => this.#point(null, event));
    on("blur", (event) => this.#point(null, event));
    on("keydown", (event) => this.#press(event));
  }

  #point(at, event) {
    if (sameCell(at, this.#pointed)) return;
    this.#pointed = at;
    this.onPoint(at, event);
  }

  #press(event) {
    const arrow = ARROWS[event.key];
    if (arrow) {
      const next = this.#cursor.map((value, axis) => value + arrow[axis]);
      if (this.cell(next)) this.#moveCursor(next);
      this.#point(this.#cursor, event);
    } else if (event.key === "Enter" || event.key === " ") {
      this.onTap(this.#cursor, event);
    } else {
      return;
    }
    event.preventDefault();
  }

  #moveCursor(at) {
    this.cell(this.#cursor)?.classList.remove("cursor");
    this.#cursor = at;
    this.cell(at).classList.add("cursor");
    this.element.setAttribute("aria-activedescendant", this.cell(at).id);
  }
}

/** The mark of cells that hold a gem, or whatever else a game's list of cells stands for. */
export const gemMark = (cells) => ({ kind: "badge gem", cells, text: "◆" });

/** Tiles with no board behind them: a piece, a queue. The CSS variable --pitch sizes them. */
export function looseTiles(cells, sprites, label, marks = []) {
  const board = new Board({ label });
  board.draw(cells, sprites);
  board.mark("own", marks);
  board.element.classList.add("loose");
  return board.element;
}
