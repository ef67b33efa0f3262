// Block Blast: drag a piece onto the board, or tap it and then the board.

import { gemMark, looseTiles } from "../../board/board.js";
import { distance } from "../../board/phases.js";
import { box, button } from "../../web/kit.js";
import { CONTROLS, Controls } from "../web/controls.js";

const BLOCK = "#";
const HUES = [0, 50, 100, 140, 175, 265, 315];
const DRAG_PIXELS = 8; // a pointer that moves less has tapped
const SNAP_CELLS = 0.9; // how far a dragged piece is pulled to a place where it fits
const LIFT_CELLS = 1.2; // the gap between a finger and the piece, which it would hide

/** The middle of a placement's bounding box, in rows and columns. */
const centreOf = ({ cells, move }) =>
  [0, 1].map((axis) => (move.at[axis] + Math.max(...cells.map((at) => at[axis])) + 1) / 2);

/** A turn of the colour wheel for each shape. It is only a look: the engine has one kind of block. */
function hueOf(cells) {
  const number = [...cells.join("/")].reduce((sum, x) => (sum * 31 + x.charCodeAt(0)) % 9973, 0);
  return `${HUES[number % HUES.length]}deg`;
}

class BlockBlastControls extends Controls {
  #slots = [0, 1, 2].map((slot) => this.#newSlot(slot));
  #chosen = null;
  #drag = null;

  constructor(match) {
    super(match);
    this.screen.under.append(box("tray", ...this.#slots));
    const on = (type, listener) => this.board.element.addEventListener(type, listener);
    const pointOf = (event) => this.board.locate(event.clientX, event.clientY);
    on("pointerdown", (event) => this.#preview(this.#covering(pointOf(event))));
    on("pointermove", (event) => this.#preview(this.#covering(pointOf(event))));
    on("pointerup", (event) => event.button === 0 && this.#put(pointOf(event)));
  }

  help() {
    return "Drag a piece onto the board, or tap it and then the board.";
  }

  show(view) {
    view.parts.forEach(({ label, cells, marked }, slot) => {
      const fits = view.preview.placements.some(({ move }) => move.piece === slot);
      const piece = cells.length
        ? [looseTiles(cells, this.match.sprites, label, [gemMark(marked)])]
        : [];
      this.#slots[slot].replaceChildren(...piece);
      this.#slots[slot].style.setProperty("--hue", hueOf(cells));
      this.#slots[slot].disabled = !cells.length;
      this.#slots[slot].ariaLabel = label;
      this.#slots[slot].classList.toggle("stuck", !fits);
    });
    if (!view.steps.length || this.#slots[this.#chosen]?.disabled) this.#choose(null);
  }

  // The keyboard aims a little past its cell's middle, which settles where an even piece lies.
  point(cell, event) {
    if (!cell) this.#preview(null);
    else if (event.key) this.#preview(this.#covering(cell.map((x) => x + 0.6)));
  }

  tap(cell, event) {
    if (event.key) this.#put(cell.map((x) => x + 0.6));
  }

  showHint(hint) {
    super.showHint(hint);
    for (const [index, slot] of this.#slots.entries()) {
      slot.classList.toggle("hinted", index === hint?.move?.piece);
    }
  }

  make(move) {
    const same = (each) => String([each.piece, each.at]) === String([move.piece, move.at]);
    const { placements } = this.match.view.preview;
    return this.#place(
      placements.find((each) => same(each.move)),
      { bySolver: true },
    );
  }

  #newSlot(slot) {
    const onclick = (event) => event.detail === 0 && this.#chooseByKey(slot);
    return button(null, onclick, {
      class: "slot",
      onpointerdown: (event) => event.button === 0 && this.#pickUp(slot, event),
      onpointermove: (event) => this.#carry(event),
      onpointerup: (event) => this.#release(event),
      onpointercancel: () => this.#endDrag(),
    });
  }

  #choose(slot) {
    this.#chosen = slot;
    for (const [index, each] of this.#slots.entries()) each.ariaPressed = String(index === slot);
    this.board.element.classList.toggle("aiming", slot !== null);
    this.#preview(null);
  }

  #hue(slot) {
    return this.#slots[slot].style.getPropertyValue("--hue");
  }

  #chooseByKey(slot) {
    this.#choose(slot);
    this.board.element.focus();
  }

  #pickUp(slot, event) {
    if (this.#drag || !this.match.playing || !this.#slots[slot].firstChild) return;
    this.#slots[slot].setPointerCapture(event.pointerId);
    const { pointerId, clientX, clientY } = event;
    this.#drag = { slot, pointerId, from: [clientX, clientY], again: this.#chosen === slot };
    this.#choose(slot);
  }

  #carry(event) {
    const drag = this.#drag;
    if (drag?.pointerId !== event.pointerId) return;
    if (!drag.piece && distance(drag.from, [event.clientX, event.clientY]) < DRAG_PIXELS) return;
    drag.piece ??= this.#lift(drag.slot);
    const lift = drag.piece.offsetHeight / 2 + LIFT_CELLS * this.board.pitch;
    const [x, y] = [event.clientX, event.clientY - (event.pointerType === "touch" ? lift : 0)];
    const origin = this.screen.arena.getBoundingClientRect();
    drag.piece.style.translate = `calc(${x - origin.left}px - 50%) calc(${y - origin.top}px - 50%)`;
    drag.point = this.board.locate(x, y);
    this.#preview(this.#near(drag.point));
  }

  /** The piece at the board's scale, to follow the pointer. */
  #lift(slot) {
    const { cells, marked } = this.match.view.parts[slot];
    const piece = looseTiles(cells, this.match.sprites, "Carried piece", [gemMark(marked)]);
    piece.classList.add("carried");
    piece.style.setProperty("--pitch", `${this.board.pitch}px`);
    piece.style.setProperty("--hue", this.#hue(slot));
    this.#slots[slot].classList.add("lifted");
    return this.screen.arena.appendChild(piece);
  }

  async #release(event) {
    const drag = this.#drag;
    if (drag?.pointerId !== event.pointerId) return;
    await this.match.settled();
    const placement = drag.piece && this.#near(drag.point);
    this.#endDrag();
    if (drag.piece || drag.again) this.#choose(null);
    if (placement) this.#place(placement);
  }

  #endDrag() {
    this.#drag?.piece?.remove();
    for (const slot of this.#slots) slot.classList.remove("lifted");
    this.#drag = null;
    this.#preview(null);
  }

  /** The chosen piece's placement whose middle is nearest to a point, of those that pass a test. */
  #nearest(point, test) {
    const away = (placement) => distance(centreOf(placement), point);
    const placements = this.match.view?.preview.placements ?? [];
    const fitting = placements.filter((each) => each.move.piece === this.#chosen && test(each));
    return fitting.sort((a, b) => away(a) - away(b))[0];
  }

  #near(point) {
    return this.#nearest(point, (placement) => distance(centreOf(placement), point) <= SNAP_CELLS);
  }

  #covering(point) {
    const spans = (start, middle, x) => start <= x && x <= 2 * middle - start;
    const covers = (each) =>
      point.every((x, axis) => spans(each.move.at[axis], centreOf(each)[axis], x));
    return this.#nearest(point, covers);
  }

  #preview(placement) {
    const marks = placement && [
      { kind: "goes", cells: placement.cleared },
      { kind: "ghost", cells: placement.cells, code: BLOCK },
      { kind: "act", cells: placement.cells },
    ];
    if (placement) this.board.element.style.setProperty("--ghost", this.#hue(this.#chosen));
    this.board.mark("preview", marks ?? []);
  }

  async #put(point) {
    await this.match.settled();
    if (!this.match.playing) return;
    const placement = this.#covering(point);
    if (placement) this.#place(placement);
    else if (this.#chosen === null) this.screen.say("Tap one of the pieces first.");
    else this.screen.say("The piece does not fit there.");
  }

  /** The piece lands at once; the engine's answer then does the rest. */
  #place({ move, cells }, options) {
    if (this.match.busy) return false;
    this.#choose(null);
    for (const at of cells) {
      this.board.cell(at).style.setProperty("--hue", this.#hue(move.piece));
      this.board.set(at, BLOCK);
    }
    this.#slots[move.piece].replaceChildren();
    return this.match.play(move, options);
  }
}

CONTROLS.set("blockblast", BlockBlastControls);
