// Flourishes that change nothing: points that float up, and confetti.

import { el, tween } from "../../board/dom.js";
import { middleOf } from "../../board/phases.js";
import { box } from "../../web/kit.js";

const CONFETTI = ["#e84848", "#3e86f0", "#f6cc38", "#3ab868", "#ac62e4"];

/** Show an element for as long as it moves. */
export async function flourish(parent, element, keyframes, timing) {
  parent.append(element);
  await tween(element, keyframes, timing);
  element.remove();
}

/** Float some text up from the middle of some cells. */
export function floatText(board, cells, text) {
  const [row, column] = middleOf(cells);
  const inset = (at, count) => `clamp(48px, ${(100 * (at + 0.5)) / count}%, 100% - 48px)`;
  const style = `top: ${inset(row, board.rows)}; left: ${inset(column, board.columns)}`;
  const frames = { opacity: [1, 1, 0], translate: ["-50% -50%", "-50% -170%"] };
  flourish(board.element, el("span", { class: "floating", style }, text), frames, {
    duration: 900,
  });
}

export function confetti(arena) {
  const sky = box("sky");
  arena.append(sky);
  const scraps = Array.from({ length: 60 }, (_, index) => {
    const style = `left: ${100 * Math.random()}%; background: ${CONFETTI[index % CONFETTI.length]}`;
    const fall = `translate(${80 * Math.random() - 40}px, ${arena.offsetHeight + 30}px)`;
    const frames = { transform: ["none", `${fall} rotate(${900 * Math.random()}deg)`] };
    const timing = { duration: 1200 + 900 * Math.random(), delay: 600 * Math.random() };
    return flourish(sky, el("i", { style }), frames, { ...timing, easing: "ease-in" });
  });
  Promise.all(scraps).then(() => sky.remove());
}
