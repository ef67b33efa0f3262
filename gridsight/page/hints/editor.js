// Correcting a position. A tap shows at once; Python's answer follows, and has the last word.

import { Board, EMPTY, gemMark } from "../board/board.js";
import { el, sameCell } from "../board/dom.js";
import { sizeFields } from "../web/fields.js";
import { box, button, iconButton, refill, svg } from "../web/kit.js";

const BOARD = ""; // the key of the main grid; the others are the parts'
const MARKER = { marks: true }; // the brush that marks cells, such as gems
const FINGER = 40; // px: narrower cells can be enlarged

const isBlank = (cells) => cells.every((row) => [...row].every((code) => code === EMPTY));

/** The grids as they will be once Python has done the pending actions. */
function predicted(grids, pending) {
  const next = structuredClone(grids);
  for (const { verb, details } of pending) {
    const grid = next.find(({ key }) => key === details.key);
    const row = grid?.cells[details.cell?.[0]];
    if (verb === "paint" && row) row[details.cell[1]] = details.code;
    if (verb === "fill" && grid) {
      grid.cells = grid.cells.map((cells, r) =>
        cells.map((_, c) => details.cells[r]?.[c] ?? EMPTY),
      );
    }
    if (verb === "mark" && grid) {
      grid.marked = grid.marked.filter((cell) => !sameCell(cell, details.cell));
      if (details.on) grid.marked.push(details.cell);
    }
  }
  return next;
}

/** A small picture of some cells, without the empty ones. */
function miniature(cells, sprites, marked = []) {
  const tiles = cells.flatMap((row, y) => [...row].map((code, x) => ({ code, x, y })));
  const shown = tiles.filter(({ code }) => code !== EMPTY && sprites[code]);
  if (!shown.length) return el("span", { class: "miniature" }, "+");
  const [xs, ys] = [shown.map(({ x }) => x), shown.map(({ y }) => y)];
  const side = Math.max(
    3,
    Math.max(...xs) - Math.min(...xs) + 1,
    Math.max(...ys) - Math.min(...ys) + 1,
  );
  const from = (values) => (Math.min(...values) + Math.max(...values) + 1 - side) / 2;
  const images = shown.map(({ code, x, y }) =>
    svg("image", { href: sprites[code].url, x, y, width: 1, height: 1 }),
  );
  const gems = marked.map(([y, x]) =>
    svg("path", { d: `M${x + 0.5} ${y + 0.1}l.4 .4-.4 .4-.4-.4z`, fill: "#fff" }),
  );
  return svg(
    "svg",
    { class: "miniature", viewBox: `${from(xs)} ${from(ys)} ${side} ${side}` },
    ...images,
    ...gems,
  );
}

export class Editor {
  #open = BOARD;
  #brush = null; // { code }, or MARKER
  #chosen = null; // a cell that waits for its tile
  #zoomed = false;

  constructor(send) {
    this.send = send;
    this.board = new Board({ label: "Cells to correct", onTap: (cell) => this.#tap(cell) });
    this.frame = box("frame", this.board.element);
    this.tabs = box("tabs");
    this.tip = el("p", { class: "quiet tip" });
    this.palette = box("row palette");
    this.presets = box("presets");
    this.sizes = box("row fields sizes");
    this.element = box("editor stack", this.tabs, this.tip, this.presets, this.frame, this.palette);
  }

  update(data, pending) {
    if (data.grids[0].cells.length !== this.data?.grids[0].cells.length) this.#zoomed = false;
    this.data = { ...data, grids: predicted(data.grids, pending) };
    if (this.#brush?.code && !data.palette.includes(this.#brush.code)) this.#brush = null;
    this.#draw();
  }

  /** Start on a grid, or with no key on what most needs entering; `cell` is as if tapped. */
  begin(key, cell) {
    const { grids } = this.data;
    const missing = !isBlank(this.#tiles) && grids.slice(1).every(({ cells }) => isBlank(cells));
    this.#brush = null;
    this.#show(key ?? (missing && this.data.unfinished ? grids[1]?.key : null) ?? BOARD);
    if (cell) this.#tap(cell);
    if (cell) this.board.mark("entry", [{ kind: "act", cells: [cell] }]); // so the eye finds it again
  }

  /** The cells of the board that are no longer as they were read. */
  get changed() {
    const { read } = this.data;
    return this.#tiles.flatMap((row, r) =>
      row.flatMap((tile, c) => (read && tile !== read[r]?.[c] ? [[r, c]] : [])),
    );
  }

  /** The board by its tiles. Its grid has faces, which may say more: a shade, or a corner. */
  get #tiles() {
    const { grids, tiles } = this.data;
    return grids[0].cells.map((row) => [...row].map((face) => tiles[face] ?? face));
  }

  get #grid() {
    return this.data.grids.find(({ key }) => key === this.#open) ?? this.data.grids[0];
  }

  /** With only one tile and the empty cell, a tap needs no palette. */
  get #toggles() {
    return this.data.palette.length === 2;
  }

  /** A part's marks lie on its tiles, so it must have some. */
  get #markable() {
    const { key, cells, marked } = this.#grid;
    return Boolean(marked) && (key === BOARD || !isBlank(cells));
  }

  #show(key) {
    [this.#open, this.#chosen] = [key, null];
    this.board.mark("entry");
    if (this.#brush === MARKER && !this.#markable) this.#brush = null;
    this.#draw();
  }

  #tap(cell) {
    this.board.mark("entry");
    if (this.#brush === MARKER) {
      const { key, marked } = this.#grid;
      const on = !marked.some((other) => sameCell(other, cell));
      if (key === BOARD || this.board.face(cell) !== EMPTY) this.send("mark", { key, cell, on });
    } else if (this.#toggles) {
      this.#paint(
        cell,
        this.data.palette.find((code) => code !== this.board.face(cell)),
      );
    } else if (this.#brush) {
      this.#paint(cell, this.#brush.code);
    } else {
      this.#chosen = cell;
      this.#draw();
    }
  }

  #paint(cell, code) {
    this.send("paint", { key: this.#grid.key, cell, code });
  }

  #pick(brush) {
    const cell = this.#chosen;
    this.#chosen = null;
    if (cell && brush.code) return this.#paint(cell, brush.code);
    this.#brush = JSON.stringify(brush) === JSON.stringify(this.#brush) ? null : brush;
    this.#draw();
  }

  #fill(cells) {
    const { key } = this.#grid;
    const next = this.data.grids.slice(1).find((grid) => grid.key !== key && isBlank(grid.cells));
    if (cells.length && next) this.#open = next.key;
    if (this.#brush === MARKER) this.#brush = null;
    this.send("fill", { key, cells });
  }

  #draw() {
    const { look, grids, palette, sprites, doubtful } = this.data;
    const grid = this.#grid;
    const main = grid.key === BOARD;
    const notes = [
      { kind: "doubtful", cells: doubtful, text: "?" },
      { kind: "changed", cells: this.changed, text: "✎" },
    ];
    this.board.draw(grid.cells, sprites);
    this.board.mark("notes", [gemMark(grid.marked ?? []), ...(main ? notes : [])]);
    this.board.mark("chosen", this.#chosen ? [{ kind: "act", cells: [this.#chosen] }] : []);
    this.frame.classList.toggle("part", !main);
    this.frame.classList.toggle("zoomed", main && this.#zoomed);
    const zoomable = main && (this.#zoomed || this.board.pitch < FINGER);
    this.presets.hidden = this.#brush === MARKER;
    this.tip.textContent = this.#advice();
    refill(
      this.tabs,
      [look, grids.slice(1).map(({ cells, marked }) => [cells, marked]), grid.key],
      () => grids.length > 1 && grids.map((each) => this.#tab(each)),
    );
    refill(
      this.palette,
      [
        look,
        palette.map((code) => sprites[code].name),
        this.#brush,
        this.#markable,
        zoomable,
        this.#zoomed,
      ],
      () => this.#brushes(zoomable),
    );
    refill(this.presets, grid.presets, (presets) =>
      presets.map((cells, index) => this.#preset(cells, index)),
    );
    refill(
      this.sizes,
      [look, main, this.board.rows, this.board.columns],
      () => main && this.data.sizes && this.#sizeFields(),
    );
  }

  #advice() {
    if (this.#brush === MARKER) return this.data.marker.help;
    if (this.#grid.presets.length) return "Pick one, or draw it below.";
    if (this.#toggles) return "Tap a cell to fill or empty it.";
    if (this.#brush) return `Tap cells to make them: ${this.data.sprites[this.#brush.code].name}.`;
    return this.#chosen
      ? "Now pick its tile below."
      : "Tap a cell, then its tile. Or pick a tile to paint with.";
  }

  #tab({ key, label, cells, marked }) {
    const attributes = {
      class: "tab",
      "aria-pressed": String(key === this.#grid.key),
      "aria-label": label,
    };
    const picture = key !== BOARD && miniature(cells, this.data.sprites, marked ?? []);
    return el(
      "button",
      { ...attributes, onclick: () => this.#show(key) },
      picture,
      el("span", {}, label),
    );
  }

  #brushes(zoomable) {
    const { palette, marker, sprites } = this.data;
    const pressed = (brush) => String(JSON.stringify(brush) === JSON.stringify(this.#brush));
    const choice = (brush, attributes, ...content) =>
      el(
        "button",
        { ...attributes, "aria-pressed": pressed(brush), onclick: () => this.#pick(brush) },
        ...content,
      );
    const swatch = (code) => {
      const { name, url } = sprites[code];
      return choice(
        { code },
        { class: "swatch", title: name, "aria-label": name },
        el("img", { src: url, alt: "" }),
      );
    };
    return [
      !this.#toggles && palette.map(swatch),
      this.#markable && choice(MARKER, {}, `◆ Mark ${marker.label.toLowerCase()}`),
      zoomable && this.#magnifier(),
      button("Clear", () => this.#fill([]), { icon: "close" }),
    ];
  }

  #preset(cells, index) {
    const attributes = {
      class: "preset",
      "aria-label": `Shape ${index + 1}`,
      "data-shape": cells.join("/"),
    };
    return el(
      "button",
      { ...attributes, onclick: () => this.#fill(cells) },
      miniature(cells, this.data.sprites),
    );
  }

  #magnifier() {
    const magnifier = iconButton("zoom", "Larger cells", () => {
      this.#zoomed = !this.#zoomed;
      this.#draw();
    });
    magnifier.ariaPressed = String(this.#zoomed);
    return magnifier;
  }

  #sizeFields() {
    const resize = (size) => size.every(Boolean) && this.send("resize", { size });
    return sizeFields([this.board.rows, this.board.columns], this.data.sizes, resize);
  }
}
