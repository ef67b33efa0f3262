// The dialog that starts a new game: the game's settings, and a seed.

import { el } from "../../board/dom.js";
import { fieldValue, optionField } from "../../web/fields.js";
import { box, button, primary } from "../../web/kit.js";

const SEED = {
  kind: "int",
  label: "Seed",
  help: "The same seed and settings give the same deal.",
  bounds: [0, 999_999_999],
  placeholder: "random",
};

export const randomSeed = () => Math.floor(Math.random() * 1_000_000);

function allows({ value: usual, choices, bounds: [low, high] }, value) {
  if (typeof value !== typeof usual) return false;
  if (choices.length) return choices.some(([choice]) => choice === value);
  return typeof value !== "number" || (Number.isInteger(value) && low <= value && value <= high);
}

/** A value for each of the game's settings: the given one if it is allowed, else its default. */
export const settingsFrom = (options, given = {}) =>
  Object.fromEntries(options.map((o) => [o.key, allows(o, given[o.key]) ? given[o.key] : o.value]));

/** Show the dialog in `parent`. `onStart` gets the settings and the seed. */
export function askForGame(parent, game, settings, onStart) {
  const fields = game.settings.map((o) => optionField({ ...o, value: settings[o.key] }));
  const seed = optionField(SEED);
  const onsubmit = () => {
    const entered = fields.map((field) => [field.control.name, fieldValue(field)]);
    onStart(
      settingsFrom(game.settings, Object.fromEntries(entered)),
      fieldValue(seed) ?? randomSeed(),
    );
  };
  const form = el(
    "form",
    { method: "dialog", onsubmit },
    el("h2", {}, `New game of ${game.title}`),
    ...fields,
    seed,
    box(
      "buttons",
      button("Cancel", () => dialog.close()),
      primary("Deal", null, { type: "submit", autofocus: true }),
    ),
  );
  const dialog = el("dialog", { "aria-label": "New game", onclose: () => dialog.remove() }, form);
  parent.append(dialog);
  dialog.showModal();
}
