// Labelled controls for a game's options, as fields.py describes them.

import { el } from "../board/dom.js";
import { icon } from "./kit.js";

/** The help is a tooltip, and also a line of its own where a dialog has room for it. */
function labelled({ key = null, label, help = "" }, tag, attributes, ...children) {
  const control = el(tag, { name: key, "aria-label": label, ...attributes }, ...children);
  control.oninput = () => control.toggleAttribute("data-typing", true);
  control.onchange = control.onblur = () => control.toggleAttribute("data-typing", false);
  const words = el("span", {}, el("b", {}, label), el("small", {}, help));
  return el("label", { class: "field", title: help }, words, control);
}

/** The value that a field shows. An emptied one gives null. */
export function fieldValue({ control }) {
  if (control.role === "checkbox") return control.ariaChecked === "true";
  if (control.type === "select-one") return control.value;
  if (control.value.trim() === "") return null;
  if (control.type !== "number") return control.value.trim();
  return Math.min(control.max, Math.max(control.min, Math.round(control.valueAsNumber)));
}

/** Show a new value in a field, unless the player is typing there. */
export function refresh({ control }, value) {
  if (control.role === "checkbox") control.ariaChecked = String(Boolean(value));
  else if (!control.matches("[data-typing]") && control.value !== String(value ?? ""))
    control.value = value ?? "";
}

/** `option.choices` is a list of [value, name]. */
export function choiceField(option, onChange) {
  const options = option.choices.map(([value, name]) =>
    el("option", { value, selected: value === option.value }, name),
  );
  const field = labelled(
    option,
    "select",
    { onchange: () => onChange(fieldValue(field)) },
    ...options,
  );
  return field;
}

/** A number that is typed is brought within `option.bounds`. */
export function numberField(option, onChange) {
  const { value, placeholder = "?" } = option;
  const [min, max] = option.bounds;
  const onchange = ({ target }) => {
    target.value = fieldValue(field) ?? "";
    onChange(fieldValue(field));
  };
  const onfocus = ({ target }) => target.select();
  const attributes = { type: "number", inputmode: "numeric", min, max, value, placeholder };
  const field = labelled(option, "input", { ...attributes, onchange, onfocus });
  return field;
}

function textField(option, onChange) {
  const attributes = { type: "text", value: option.value, autocapitalize: "off" };
  const field = labelled(option, "input", {
    ...attributes,
    onchange: () => onChange(fieldValue(field)),
  });
  return field;
}

function flagField(option, onChange) {
  const onclick = () => {
    refresh(field, !fieldValue(field));
    onChange(fieldValue(field));
  };
  const attributes = { type: "button", class: "flag", role: "checkbox", onclick };
  const field = labelled(option, "button", attributes, icon("check"));
  refresh(field, option.value);
  return field;
}

const FIELDS = { bool: flagField, int: numberField, str: textField, choice: choiceField };

export const optionField = (option, onChange = (_value) => {}) =>
  FIELDS[option.kind](option, onChange);

/** Rows and columns, each only where the game lets it vary. `onChange` gets [rows, columns]. */
export function sizeFields(size, [least, most], onChange, placeholder) {
  const current = [...size];
  const field = (label, axis) =>
    numberField(
      { label, value: size[axis], bounds: [least[axis], most[axis]], placeholder },
      (value) => {
        current[axis] = value;
        onChange([...current]);
      },
    );
  return ["Rows", "Columns"].map((label, axis) => least[axis] < most[axis] && field(label, axis));
}
