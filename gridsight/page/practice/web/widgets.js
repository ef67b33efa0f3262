// The plain parts that Practice is built from.

import { Board } from "../../board/board.js";
import { el } from "../../board/dom.js";

export const plain = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);

export const primary = (label, onclick) => plain(label, onclick, { class: "primary" });

export const section = (title, ...children) =>
  el("details", {}, el("summary", {}, title), ...children);

export const figure = (number) => number.toLocaleString("en").replace("-", "−");

export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Tiles with no board behind them: a piece, a queue. The CSS variable --pitch sizes them. */
export function looseTiles(cells, sprites, label) {
  const board = new Board({ label });
  board.draw(cells, sprites);
  board.element.classList.add("loose");
  return board.element;
}
