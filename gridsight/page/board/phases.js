// Animates a Step's phases on a Board. Times are in milliseconds.

import { EMPTY } from "./board.js";
import { el, sameCell, tween } from "./dom.js";

export const WAVE = 35; // for each cell that an explosion crosses
const GRAVITY = "cubic-bezier(0.45, 0, 0.9, 0.6)";
const fallTime = (cells) => 110 * Math.sqrt(cells) + 40;

/** The transform that shows the tile of cell `to` on cell `from`. */
export const offset = (from, to) =>
  `translate(${100 * (from[1] - to[1])}%, ${100 * (from[0] - to[0])}%)`;

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * With `rain`, new tiles fall in from above the board; otherwise they grow where they are.
 * An explosion spreads from its phase's `origin`, or else from the middle of what it sweeps.
 */
export async function playPhase(board, phase, { rain = false } = {}) {
  await strike(board, phase);
  const sliding = slide(board, phase);
  const falling = phase.placed.filter(([at]) => rain && board.face(at) === EMPTY);
  grow(
    board,
    phase.placed.filter((tile) => !falling.includes(tile)),
  );
  await Promise.all([sliding, rainIn(board, falling)]);
}

export const middleOf = (cells) =>
  [0, 1].map((axis) => cells.reduce((sum, at) => sum + at[axis], 0) / cells.length);

function strike(board, { swept, hit, cleared, origin = middleOf(swept) }) {
  const delay = (at) => (swept.length ? WAVE * distance(at, origin) : 0);
  for (const at of hit) shake(board, at);
  return Promise.all([
    ...swept.map((at) => flash(board, at, delay(at))),
    ...cleared.map((at) => vanish(board, at, delay(at))),
  ]);
}

export function shake(board, at) {
  const swings = [0, -12, 10, -7, 4, 0].map((x) => ({ transform: `translateX(${x}%)` }));
  return tween(board.tile(at), swings, { duration: 220 });
}

async function flash(board, at, delay) {
  const glow = board.cell(at)?.appendChild(el("span", { class: "mark flash" }));
  await tween(glow, { opacity: [0, 0.9, 0] }, { duration: 220, delay });
  glow?.remove();
}

async function vanish(board, at, delay) {
  const frames = [
    { transform: "scale(1)" },
    { transform: "scale(1.15)", filter: "brightness(1.7)", opacity: 1, offset: 0.35 },
    { transform: "scale(0.1)", opacity: 0 },
  ];
  await tween(board.tile(at), frames, { duration: 200, delay, easing: "ease-in" });
  board.set(at, EMPTY);
}

function slide(board, { moved, path }) {
  const faces = moved.map(([from]) => board.face(from) ?? EMPTY);
  for (const [from] of moved) board.set(from, EMPTY);
  for (const [index, [, to]] of moved.entries()) board.set(to, faces[index]);
  const travel = ([from, to]) => {
    const walks = sameCell(from, path[0]);
    const frames = (walks ? path : [from, to]).map((at) => ({ transform: offset(at, to) }));
    const timing = walks
      ? { duration: Math.min(600, 80 + 45 * path.length), easing: "ease-in-out" }
      : { duration: fallTime(distance(from, to)), easing: GRAVITY };
    return tween(board.tile(to), frames, timing);
  };
  return Promise.all(moved.map(travel));
}

function grow(board, placed) {
  for (const [at, code] of placed) {
    const from = board.face(at) === EMPTY ? 0.4 : 1;
    board.set(at, code);
    const sizes = [from, 1.08, 1].map((size) => ({ transform: `scale(${size})` }));
    tween(board.tile(at), sizes, { duration: 200, easing: "ease-out" });
  }
}

function rainIn(board, placed) {
  const depth = (column) => 1 + Math.max(...placed.map(([[r, c]]) => (c === column ? r : 0)));
  const fall = ([[r, c], code]) => {
    board.set([r, c], code);
    const frames = { transform: [offset([r - depth(c), c], [r, c]), "none"] };
    return tween(board.tile([r, c]), frames, { duration: fallTime(depth(c)), easing: GRAVITY });
  };
  return Promise.all(placed.map(fall));
}
