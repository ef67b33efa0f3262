// The dialog that starts a new game: the game's settings, and a seed.

import { el } from "../../board/dom.js";
import { plain } from "./widgets.js";

const LARGEST_SEED = 999_999_999;

export const randomSeed = () => Math.floor(Math.random() * 1_000_000);

function allows({ default: usual, choices, bounds: [low, high] }, value) {
  if (typeof value !== typeof usual) return false;
  if (choices.length) return choices.includes(value);
  return typeof value !== "number" || (Number.isInteger(value) && low <= value && value <= high);
}

/** A value for each of the game's settings: the given one if it is allowed, else its default. */
export const settingsFrom = (options, given = {}) =>
  Object.fromEntries(
    options.map((o) => [o.key, allows(o, given[o.key]) ? given[o.key] : o.default]),
  );

function inputFor({ key: name, choices, bounds: [min, max] }, value) {
  if (typeof value === "boolean") return el("input", { name, type: "checkbox", checked: value });
  if (!choices.length)
    return el("input", { name, type: "number", min, max, value, required: true });
  const options = choices.map((choice) => el("option", { selected: choice === value }, choice));
  return el("select", { name }, ...options);
}

function entered(input) {
  if (input.type === "checkbox") return input.checked;
  return input.type === "number" ? input.valueAsNumber : input.value;
}

function field(label, help, input) {
  input.ariaLabel = label;
  return el(
    "label",
    { class: "field" },
    el("span", {}, el("b", {}, label), el("small", {}, help)),
    input,
  );
}

/** Show the dialog in `parent`. `onStart` gets the settings and the seed. */
export function askForGame(parent, game, settings, onStart) {
  const inputs = game.settings.map((option) => inputFor(option, settings[option.key]));
  const seed = el("input", { type: "number", min: 0, max: LARGEST_SEED, placeholder: "random" });
  const onsubmit = () => {
    const chosen = Object.fromEntries(inputs.map((input) => [input.name, entered(input)]));
    onStart(chosen, seed.value === "" ? randomSeed() : seed.valueAsNumber);
  };
  const form = el(
    "form",
    { method: "dialog", onsubmit },
    el("h2", {}, `New game of ${game.title}`),
    ...game.settings.map((option, index) => field(option.label, option.help, inputs[index])),
    field("Seed", "The same seed and settings give the same deal.", seed),
    el(
      "div",
      { class: "buttons" },
      plain("Cancel", () => dialog.close()),
      el("button", { class: "primary", autofocus: true }, "Deal"),
    ),
  );
  const dialog = el("dialog", { "aria-label": "New game", onclose: () => dialog.remove() }, form);
  parent.append(dialog);
  dialog.showModal();
}
