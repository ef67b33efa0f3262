// A picture with a grid in it: taps become cells, and cells get outlines.

import { el } from "../board/dom.js";
import { assign, box, svg } from "./kit.js";

function project(matrix, x, y) {
  const [u, v, w] = matrix.map(([a, b, c]) => a * x + b * y + c);
  return [u / w, v / w];
}

/**
 * The matrix takes (column, row) to pixels.
 * @param {{ rows: number, columns: number, matrix: number[][], inverse: number[][] }} plane
 * @param {number[]} point
 */
export function cellOf(plane, [x, y]) {
  const [c, r] = project(plane.inverse, x, y).map(Math.floor);
  return r >= 0 && r < plane.rows && c >= 0 && c < plane.columns ? [r, c] : null;
}

export const pointOf = (plane, r, c) => project(plane.matrix, c, r);

export function outline(plane, [r, c], kind) {
  const corners = [
    [r, c],
    [r, c + 1],
    [r + 1, c + 1],
    [r + 1, c],
  ];
  const points = corners.map((corner) => pointOf(plane, ...corner)).join(" ");
  return [svg("polygon", { points, class: "halo" }), svg("polygon", { points, class: kind })];
}

/** An image under a layer for shapes. It fills its parent, up to the CSS variable --tallest. */
export class Stage {
  constructor(label) {
    this.image = el("img", { alt: label, draggable: "false" });
    this.layer = svg("svg", { class: "layer" });
    this.element = box("stage", this.image, this.layer);
  }

  show({ url, width, height }) {
    this.width = width;
    this.height = height;
    if (this.image.src !== url) this.image.src = url;
    this.element.style.setProperty("--aspect", width / height);
    assign(this.layer, { viewBox: `0 0 ${width} ${height}` });
  }

  /** Where a pointer event is, in the image's pixels. */
  locate({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const within = (share) => Math.min(1, Math.max(0, share));
    return [
      within((clientX - left) / width) * this.width,
      within((clientY - top) / height) * this.height,
    ];
  }
}
