// Inspect in the browser: a cell chosen on the picture or in a matrix shows its evidence.

import { el } from "../board/dom.js";
import { box, icon, refill, svg } from "../web/kit.js";
import { cellOf, outline, pointOf, Stage } from "../web/plane.js";

const MATRICES = { Tiles: "code", "Ratio, %": "ratio", "Confidence, %": "confidence" };
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

class Inspection {
  #matrix = "code";

  constructor(data) {
    this.data = data;
    this.plane = data.detection.planes.board;
    this.stage = new Stage("The detection grid over the screenshot");
    this.stage.show(data.detection);
    this.#listen(this.stage.element);
    this.evidence = el("section", { class: "card evidence", "aria-live": "polite" });
    this.switches = box("row");
    this.table = box("matrix");
    const heading = box(
      "heading",
      el("h2", {}, data.headline),
      el("p", { class: "quiet" }, `${data.place} Tap a cell.`),
    );
    const warnings = data.warnings.map((text) => box("notice", icon("warning"), el("p", {}, text)));
    const side = box("stack", this.switches, this.evidence, this.table);
    this.element = box("inspection", heading, ...warnings, this.stage.element, side, this.#masks());
    this.#choose(this.#leastSure());
  }

  #listen(surface) {
    surface.tabIndex = 0;
    surface.onclick = (event) => this.#choose(cellOf(this.plane, this.stage.locate(event)));
    surface.onkeydown = (event) => {
      if (!MOVES[event.key]) return;
      event.preventDefault();
      this.#choose(this.cell.map((value, axis) => value + MOVES[event.key][axis]));
    };
  }

  #leastSure() {
    const all = this.data.cells.flatMap((row, r) =>
      row.map(({ confidence }, c) => ({ confidence, at: [r, c] })),
    );
    return all.reduce((least, each) => (each.confidence < least.confidence ? each : least)).at;
  }

  #choose(cell) {
    const found = cell && this.data.cells[cell[0]]?.[cell[1]];
    if (!found) return;
    this.cell = cell;
    this.stage.layer.replaceChildren(...this.#labels(), ...outline(this.plane, cell, "chosen"));
    this.evidence.replaceChildren(this.#closeUp(found), this.#facts(found));
    refill(this.switches, this.#matrix, () =>
      Object.entries(MATRICES).map((entry) => this.#switch(...entry)),
    );
    this.table.replaceChildren(this.#table());
  }

  /** One value on each cell, as large as the cell allows. */
  #labels() {
    const label = (cell, r, c) => {
      const [[x, y], corner] = [pointOf(this.plane, r + 0.5, c + 0.5), pointOf(this.plane, r, c)];
      const text = `${cell[this.#matrix]}${cell.doubtful ? "?" : ""}`;
      const side = Math.hypot(x - corner[0], y - corner[1]) * Math.SQRT2;
      const size = side * Math.min(0.55, 1.5 / text.length);
      return svg("text", { x, y, "font-size": size, class: cell.doubtful ? "unsure" : "" }, text);
    };
    return this.data.cells.flatMap((row, r) => row.map((cell, c) => label(cell, r, c)));
  }

  /** The cell as the screenshot shows it, with a dot on each sample. */
  #closeUp({ samples }) {
    const [r, c] = this.cell;
    const [[x0, y0], [x1, y1]] = [
      pointOf(this.plane, r - 0.1, c - 0.1),
      pointOf(this.plane, r + 1.1, c + 1.1),
    ];
    const { width, height } = this.data.detection;
    const dots = samples.map(([cx, cy]) => svg("circle", { cx, cy, r: Math.abs(x1 - x0) / 55 }));
    const viewBox = [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)].join(
      " ",
    );
    const attributes = {
      class: "close-up",
      viewBox,
      role: "img",
      "aria-label": "The cell and its samples",
    };
    return svg("svg", attributes, svg("image", { href: this.data.plain, width, height }), ...dots);
  }

  #facts({ code, doubtful, samples, colour, ratio, confidence, method }) {
    const chip = el("i", { style: `background: rgb(${colour})` });
    const facts = [
      ["Read as", `${this.data.names[code] ?? code}${doubtful ? " (doubtful)" : ""}`],
      ["Decided by", method],
      ["Ratio", `${ratio} % not background`],
      ["Confidence", `${confidence} %`],
      ["Samples", String(samples.length)],
      ["Colour", chip, colour.join(", ")],
    ];
    const rows = facts.flatMap(([name, ...value]) => [el("dt", {}, name), el("dd", {}, ...value)]);
    return box(
      "facts",
      el("b", {}, `Row ${this.cell[0] + 1}, column ${this.cell[1] + 1}`),
      el("dl", {}, ...rows),
    );
  }

  #switch(label, key) {
    const onclick = () => {
      this.#matrix = key;
      this.#choose(this.cell);
    };
    return el("button", { "aria-pressed": String(key === this.#matrix), onclick }, label);
  }

  #table() {
    const entry = (cell, at) => {
      const value = cell[this.#matrix];
      const strength = typeof value === "number" ? value : 100 * Number(value !== ".");
      const attributes = {
        style: `--strength: ${strength}`,
        "aria-current": String(at) === String(this.cell) && "true",
      };
      return el(
        "td",
        { ...attributes, onclick: () => this.#choose(at) },
        `${value}${cell.doubtful ? "?" : ""}`,
      );
    };
    const { cells } = this.data;
    const top = el(
      "tr",
      {},
      el("th"),
      ...cells[0].map((_, c) => el("th", { scope: "col" }, c + 1)),
    );
    const row = (own, r) =>
      el("tr", {}, el("th", { scope: "row" }, r + 1), ...own.map((cell, c) => entry(cell, [r, c])));
    return el("table", {}, top, ...cells.map(row));
  }

  #masks() {
    const figure = ({ title, url }) =>
      el("figure", {}, el("img", { src: url, alt: title }), el("figcaption", {}, title));
    const { masks } = this.data;
    return (
      masks.length > 0 &&
      box("stack wide", el("h3", {}, "Masks"), box("masks", ...masks.map(figure)))
    );
  }
}

export default function ({ data, parentElement }) {
  parentElement.holder ??= parentElement.appendChild(el("div"));
  const holder = parentElement.holder;
  refill(holder, data.plain, () => new Inspection(data).element);
}
