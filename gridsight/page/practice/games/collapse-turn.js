// A turn of Collapse, animated: rockets fly, TNT bursts, and new cubes rain in.

import { el } from "../../board/dom.js";
import { playPhase, WAVE } from "../../board/phases.js";
import { flourish } from "../web/effects.js";

const ROCKETS = ["hro", "vro"]; // by the axis along which each flies: across, down
const TNT = "t";

/** The fall that ends a move runs together with the refill. */
export async function playTurn(board, [move, chance], tap) {
  const [refill, ...later] = chance.phases;
  const { moved } = move.phases.at(-1);
  const together = moved.length && refill?.placed.length;
  for (const phase of together ? move.phases.slice(0, -1) : move.phases) {
    const origin = phase.swept.length ? fire(board, phase, tap) : undefined;
    await playPhase(board, { ...phase, origin });
  }
  for (const phase of together ? [{ ...refill, moved }, ...later] : chance.phases) {
    await playPhase(board, phase, { rain: true });
  }
}

/** Set off the specials of an explosion's phase, and return the cell from which they fire. */
function fire(board, { swept, cleared }, tap) {
  const fired = cleared.filter((at) => [...ROCKETS, TNT].includes(board.face(at)));
  const origin = fired.length > 1 ? tap : fired[0]; // only a tapped cluster fires as one
  const tnts = fired.filter((at) => board.face(at) === TNT).length;
  if (tnts) burst(board, origin);
  if (tnts < 2 && tnts < fired.length) {
    for (const axis of [0, 1]) launch(board, swept, origin, axis);
  }
  return origin;
}

/** Two rockets along each row (axis 0) or column (axis 1) that is swept from end to end. */
function launch(board, swept, origin, axis) {
  const length = axis ? board.rows : board.columns;
  const style = `background-image: ${board.image(ROCKETS[axis])}`;
  for (const line of new Set(swept.map((at) => at[axis]))) {
    if (swept.filter((at) => at[axis] === line).length < length) continue;
    const cell = board.cell(axis ? [origin[0], line] : [line, origin[1]]);
    for (const way of [-1, 1]) {
      const rocket = el("span", { class: "mark rocket", style });
      const away = `translate${"XY"[axis]}(${100 * way * length}%) scale(1.2)`;
      flourish(cell, rocket, { transform: ["scale(1.2)", away] }, { duration: WAVE * length });
    }
  }
}

function burst(board, origin) {
  const ring = el("span", { class: "mark burst" });
  const frames = { transform: ["scale(0.5)", "scale(7)"], opacity: [1, 0.8, 0] };
  flourish(board.cell(origin), ring, frames, { duration: 380, easing: "ease-out" });
}
