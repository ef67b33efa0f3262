// A position's screen: the moves as pictures and sentences, and the editor.

import { el } from "../board/dom.js";
import { choiceField, optionField, refresh } from "../web/fields.js";
import { box, button, icon, iconButton, notice, primary, refill, svg } from "../web/kit.js";
import { cellOf, outline, pointOf, Stage } from "../web/plane.js";
import { Editor } from "./editor.js";

const COMPILING = "The first time, a game’s solver is compiled. That can take half a minute.";

function doubt(plane, [r, c]) {
  const [[x, y], [left]] = [pointOf(plane, r + 0.1, c + 0.9), pointOf(plane, r + 0.1, c + 0.62)];
  const radius = Math.abs(x - left);
  const sign = svg("text", { x, y, "font-size": 1.7 * radius }, "?");
  return [
    outline(plane, [r, c], "doubt"),
    svg("circle", { cx: x, cy: y, r: radius, class: "sign" }),
    sign,
  ];
}

/** No line ends between "row" and its number, or within a range. */
const unbroken = (text) =>
  text.replace(/\b(rows?|columns?) (?=\d)/g, "$1\u00a0").replace(/(\d)–/g, "$1–\u2060");

export class PlanScreen {
  #slide = 0;
  #pictures = {}; // by slide; Python sends only those around the one shown
  #editing = false;

  /** `onPicture` is told the address of each picture of moves that is shown. */
  constructor(intake, send, onPicture) {
    this.intake = intake;
    this.send = send;
    this.onPicture = onPicture;
    this.editor = new Editor(send);
    this.stage = new Stage("The moves, drawn on the board");
    this.stage.element.onclick = (event) => this.#tap(this.stage.locate(event));
    this.back = iconButton("back", "Previous move", () => this.step(-1));
    this.next = iconButton("next", "Next move", () => this.step(1));
    this.sentence = el("div", { class: "sentence", "aria-live": "polite" });
    this.stepper = box("stepper", this.back, this.sentence, this.next);
    this.notices = box("notices");
    this.summary = box("summary");
    this.buttons = box("buttons");
    this.tally = box("tally");
    this.fields = box("fields");
    this.others = box("others");
    this.extras = box("extras");
    this.bar = box("bar");
    this.frame = box("view", this.stage.element);
    const actions = box("actions", this.buttons, this.tally);
    this.element = box(
      "plan",
      box("turn", this.notices, this.frame, this.stepper, actions),
      this.editor.element,
      this.summary,
      box("more", this.others, this.editor.sizes, this.fields, this.extras),
      this.bar,
    );
  }

  update(data, games, pending) {
    const before = this.data;
    this.data = data;
    this.games = games;
    this.pending = pending;
    if (data.edition !== before?.edition) [this.#pictures, this.#slide] = [{}, data.slide];
    Object.assign(this.#pictures, data.pictures);
    if (data.source !== before?.source) this.#edit(data.editor.unfinished);
    this.#draw();
  }

  /** Is the picture after the one shown still to be fetched? */
  get wantsMore() {
    return this.#slide + 1 < this.data.slides.length && !this.#pictures[this.#slide + 1];
  }

  fetch() {
    this.send("show", { slide: this.#slide, edition: this.data.edition });
  }

  step(by) {
    this.#go(this.#slide + by);
  }

  #go(slide) {
    if (this.#editing || slide < 0 || slide >= this.data.slides.length) return;
    this.#slide = slide;
    this.fetch();
  }

  #edit(editing, key, cell) {
    this.#editing = editing;
    this.#draw();
    if (editing) this.editor.begin(key, cell);
    this.element.closest(".hints")?.scrollIntoView({ block: "start" });
  }

  #tap(point) {
    if (this.#editing) return;
    const { planes } = this.#picture;
    const key = Object.keys(planes).find((each) => cellOf(planes[each], point));
    if (key !== undefined)
      this.#edit(true, key, key === "" && this.#atStart ? cellOf(planes[key], point) : null);
  }

  get #picture() {
    return this.#pictures[this.#slide] ?? this.shown ?? Object.values(this.#pictures)[0];
  }

  /** Does the picture show the position that the editor changes? */
  get #atStart() {
    return !this.data.slides[this.#slide]?.step;
  }

  #draw() {
    const { data } = this;
    const slide = data.slides[this.#slide];
    this.element.classList.toggle("editing", this.#editing);
    this.element.classList.toggle("thinking", Boolean(data.thinking));
    this.element.dataset.game = data.game;
    if (this.#editing) this.editor.update(data.editor, this.pending);
    this.#drawPicture();
    this.stepper.hidden = !slide;
    this.back.hidden = this.next.hidden = data.slides.length < 2;
    this.back.disabled = this.#slide === 0;
    this.next.disabled = this.#slide + 1 >= data.slides.length;
    refill(
      this.sentence,
      slide,
      () => slide && [el("b", {}, slide.title), el("span", {}, unbroken(slide.text))],
    );
    refill(this.notices, [data.notices, data.otherGames, data.asked], () => this.#notices());
    refill(this.summary, [data.summary, data.thinking, data.fault, slide, this.#editing], () =>
      this.#summary(slide),
    );
    refill(this.buttons, [slide?.played, data.canUndo], () => this.#actions(slide));
    this.#drawFields();
    refill(this.others, data.alternatives, () => this.#others());
    refill(
      this.extras,
      [data.edition, data.thinking, this.#slide, this.#slide in this.#pictures],
      () => this.#extras(),
    );
    refill(this.bar, [this.#editing, this.#editing && data.canUndo], () => this.#bar());
  }

  /** While the player corrects, it is the screenshot as it came. */
  #drawPicture() {
    const { doubtful, original } = this.data.editor;
    this.shown = this.#picture;
    this.onPicture(this.shown.url);
    const picture = (this.#editing && original) || this.shown;
    this.stage.show(picture);
    this.frame.style.setProperty("--aspect", picture.width / picture.height);
    this.stage.element.classList.toggle("late", !this.#pictures[this.#slide]);
    const plane = picture.planes[""];
    const unsure = this.#atStart || this.#editing ? doubtful : [];
    const changed = this.#editing ? this.editor.changed : [];
    refill(this.stage.layer, [unsure, changed, plane], () => [
      unsure.map((cell) => doubt(plane, cell)),
      changed.map((cell) => outline(plane, cell, "chosen")),
    ]);
  }

  #title(name) {
    return this.games.find((game) => game.name === name).title;
  }

  #notices() {
    const { notices, otherGames, asked, game } = this.data;
    const offer = (name) =>
      button(this.#title(name), () => this.send("game", { name }), {
        "aria-pressed": String(name === game),
      });
    const names = [game, ...otherGames];
    return [
      otherGames.length > 0 &&
        notice(
          `This may be ${names.map((name) => this.#title(name)).join(" or ")}. Which is it?`,
          box("row", ...names.map(offer)),
        ),
      asked.map((option) => box("notice ask", el("p", {}, option.help), this.#field(option))),
      notices.length > 0 &&
        notice(
          notices.join(" "),
          button("It is right", () => this.send("confirm")),
        ),
    ];
  }

  #summary(slide) {
    const { summary, thinking, fault } = this.data;
    return [
      fault && el("p", { class: "fault", role: "alert" }, fault),
      thinking && el("p", { class: "busy", role: "status" }, thinking),
      thinking && !summary.length && el("p", { class: "quiet later" }, COMPILING),
      summary.length > 0 &&
        el(
          "p",
          { class: "verdict" },
          el("b", {}, summary[0]),
          " ",
          el("span", {}, summary.slice(1).join(" ")),
        ),
      slide?.list && el("ol", {}, ...slide.list.map((line) => el("li", {}, unbroken(line)))),
    ];
  }

  #actions(slide) {
    return [
      button("Correct", () => this.#edit(true), { icon: "pencil" }),
      slide &&
        button(slide.played, () => this.send("played", { slide: this.#slide }), { icon: "check" }),
      this.data.canUndo && iconButton("undo", "Undo", () => this.send("undo")),
    ];
  }

  /** They are changed in place, so that an answer does not close a list that is open. */
  #drawFields() {
    const { game, options, tally } = this.data;
    const keys = (fields) => [game, fields.map(({ key }) => key)];
    refill(this.fields, keys(options), () => this.#fields());
    refill(this.tally, keys(tally), () => tally.map((option) => this.#field(option)));
    if (this.pending.length) return;
    const fields = [...this.fields.children, ...this.tally.children];
    [{ value: game }, ...options, ...tally].forEach(({ value }, index) => {
      refresh(fields[index], value);
    });
  }

  #field(option) {
    return optionField(option, (value) => this.send("option", { key: option.key, value }));
  }

  #fields() {
    const { game, options } = this.data;
    const choices = this.games.map(({ name, title }) => [name, title]);
    return [
      choiceField({ label: "Game", value: game, choices }, (name) => this.send("game", { name })),
      options.map((option) => this.#field(option)),
    ];
  }

  #others() {
    const figure = ([name, value]) => el("span", {}, name, el("b", {}, value));
    const other = ({ title, picture, figures, chosen }, index) =>
      el(
        "button",
        {
          class: "other",
          "aria-pressed": String(chosen),
          onclick: () => this.send("alternative", { index }),
        },
        el("b", {}, title),
        el("img", { src: picture, alt: "" }),
        ...figures.map(figure),
      );
    return (
      this.data.alternatives.length > 0 && [
        el("h3", {}, "Plans"),
        box("plans", ...this.data.alternatives.map(other)),
      ]
    );
  }

  #extras() {
    const { answer, thinking, slides, rereadable } = this.data;
    const save = (label, download, href) =>
      el("a", { class: "button", download, href }, icon("download"), label);
    return [
      save("Picture", "gridsight-moves.jpg", this.shown.url),
      save(
        "JSON",
        "gridsight-moves.json",
        `data:application/json;charset=utf-8,${encodeURIComponent(answer)}`,
      ),
      slides.length > 0 &&
        !thinking &&
        button("Think longer", () => this.send("longer"), { icon: "clock" }),
      rereadable &&
        button("Mark the grid", () => this.send("screen", { name: "corners" }), {
          icon: "corners",
        }),
    ];
  }

  #bar() {
    const { intake } = this;
    if (this.#editing) {
      const undo = button("Undo", () => this.send("undo"), { icon: "undo" });
      undo.disabled = !this.data.canUndo;
      return [undo, primary("Show the moves", () => this.#edit(false), { icon: "check" })];
    }
    return [
      iconButton("grid", "Samples and drawing by hand", () =>
        this.send("screen", { name: "start" }),
      ),
      primary("Next screenshot", () => intake.chooser.click(), { icon: "upload" }),
      intake.canPhotograph && iconButton("camera", "Take a photo", () => intake.camera.click()),
      intake.canPaste && iconButton("paste", "Paste", () => intake.paste()),
    ];
  }
}
