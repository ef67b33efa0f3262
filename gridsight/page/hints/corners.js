// Marking a grid that was not found, by two opposite corners.

import { el } from "../board/dom.js";
import { choiceField, sizeFields } from "../web/fields.js";
import { box, button, iconButton, primary, refill, svg } from "../web/kit.js";
import { Stage } from "../web/plane.js";

const PROMPTS = [
  "Tap the grid’s top left corner.",
  "Now tap its bottom right corner.",
  "Drag the corners until they fit the grid.",
];
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Corners {
  #points = [];
  #held = 0; // the corner that moves
  #size = [null, null];

  constructor({ picture, game }, games, intake, send) {
    this.games = games;
    this.game = game;
    this.send = send;
    this.stage = new Stage("Your screenshot");
    this.stage.show(picture);
    this.prompt = el("p", { class: "prompt", role: "status" });
    this.fields = box("row fields");
    this.go = primary("Read this grid", () => this.#submit(), { icon: "check" });
    const cancel = iconButton("back", "Back", () => send("screen", { name: "plan" }));
    const another = button("Another", () => intake.chooser.click(), { icon: "upload" });
    const side = box("side", this.prompt, this.fields, box("bar", cancel, this.go, another));
    this.element = box("corners", this.stage.element, side);
    this.#listen(this.stage.element);
    this.#draw();
  }

  #listen(surface) {
    surface.tabIndex = 0;
    surface.ariaLabel = "Corners: Enter takes the next corner, and the arrow keys move it";
    surface.onpointerdown = (event) => {
      const at = this.stage.locate(event);
      const [first, second] = this.#points.map(([x, y]) => Math.hypot(x - at[0], y - at[1]));
      this.#held = this.#points.length < 2 ? this.#points.length : Number(second < first);
      surface.setPointerCapture(event.pointerId);
      this.#move(at);
    };
    surface.onpointermove = (event) => {
      if (surface.hasPointerCapture(event.pointerId)) this.#move(this.stage.locate(event));
    };
    surface.onkeydown = (event) => this.#press(event);
  }

  #press(event) {
    const { width, height } = this.stage;
    const [nudge, point] = [NUDGES[event.key], this.#points[this.#held]];
    if (event.key === "Enter") {
      this.#held = this.#points.length && 1 - this.#held;
      const share = this.#held ? 0.75 : 0.25;
      this.#move(this.#points[this.#held] ?? [width * share, height * share]);
    } else if (nudge && point) {
      event.preventDefault();
      this.#move(point.map((value, axis) => value + (nudge[axis] * width) / 200));
    }
  }

  #move(at) {
    this.#points[this.#held] = at;
    this.#draw();
  }

  get #range() {
    return (
      this.games.find(({ name }) => name === this.game)?.sizes ?? [
        [1, 1],
        [30, 30],
      ]
    );
  }

  /** Rows and columns, where they are known. */
  get #counts() {
    const [least, most] = this.#range;
    return this.#size.map((count, axis) => (least[axis] === most[axis] ? least[axis] : count));
  }

  get #box() {
    const [xs, ys] = [0, 1].map((axis) => this.#points.map((point) => point[axis]));
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  }

  #draw() {
    const [rows, columns] = this.#counts;
    const half = !rows !== !columns;
    const marked = this.#points.length === 2;
    this.prompt.textContent =
      marked && half ? "Give both rows and columns, or neither." : PROMPTS[this.#points.length];
    this.go.disabled = !marked || half;
    const radius = this.stage.height / 50;
    const handles = this.#points.map(([cx, cy]) =>
      svg("circle", { cx, cy, r: radius, class: "handle" }),
    );
    this.stage.layer.replaceChildren(
      ...(marked ? this.#lines(rows ?? 1, columns ?? 1) : []),
      ...handles,
    );
    refill(this.fields, this.game, () => this.#fields());
  }

  #lines(rows, columns) {
    const [x0, y0, x1, y1] = this.#box;
    const spread = (count, from, to) =>
      Array.from({ length: count + 1 }, (_, i) => from + ((to - from) * i) / count);
    const d = [
      ...spread(rows, y0, y1).map((y) => `M${x0} ${y}H${x1}`),
      ...spread(columns, x0, x1).map((x) => `M${x} ${y0}V${y1}`),
    ].join("");
    return [svg("path", { d, class: "rule under" }), svg("path", { d, class: "rule" })];
  }

  #fields() {
    const choices = [
      ["", "From the picture"],
      ...this.games.map(({ name, title }) => [name, title]),
    ];
    const change = (game, size) => {
      [this.game, this.#size] = [game, size];
      this.#draw();
    };
    return [
      choiceField({ label: "Game", value: this.game, choices }, (game) =>
        change(game, [null, null]),
      ),
      sizeFields(this.#size, this.#range, (size) => change(this.game, size), "auto"),
    ];
  }

  #submit() {
    const { width, height } = this.stage;
    const shares = this.#box.map((value, index) => value / (index % 2 ? height : width));
    const size = this.#counts.every(Boolean) ? this.#counts : null;
    this.send("corners", { shares, size, game: this.game || null });
  }
}
