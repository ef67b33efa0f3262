// Labelled controls for what a picture does not show.

import { el } from "../board/dom.js";
import { icon } from "../web/kit.js";

const labelled = (label, help, control) =>
  el("label", { class: "field", title: help }, el("span", {}, label), control);

/** `choices` is a list of [value, name]. */
export function choiceField({ label, help = "", value, choices }, onChange) {
  const options = choices.map(([own, name]) =>
    el("option", { value: own, selected: own === value }, name),
  );
  const onchange = ({ target }) => onChange(target.value);
  return labelled(label, help, el("select", { "aria-label": label, onchange }, ...options));
}

/** An emptied field gives null; any other number is brought within the bounds. */
export function numberField(
  { label, help = "", value, bounds: [min, max], placeholder = "?" },
  onChange,
) {
  const onchange = ({ target }) => {
    if (target.value === "") return onChange(null);
    target.value = Math.min(max, Math.max(min, Math.round(target.valueAsNumber)));
    onChange(target.valueAsNumber);
  };
  const onfocus = ({ target }) => target.select();
  const attributes = { type: "number", inputmode: "numeric", min, max, value, placeholder };
  return labelled(label, help, el("input", { ...attributes, onchange, onfocus }));
}

function textField({ label, help, value }, onChange) {
  const onchange = ({ target }) => onChange(target.value.trim() || null);
  return labelled(
    label,
    help,
    el("input", { type: "text", value, autocapitalize: "off", onchange }),
  );
}

function flagField({ label, help, value }, onChange) {
  const onclick = ({ currentTarget: flag }) => {
    flag.ariaChecked = String(flag.ariaChecked !== "true");
    onChange(flag.ariaChecked === "true");
  };
  const attributes = {
    class: "flag",
    title: help,
    role: "checkbox",
    "aria-checked": String(Boolean(value)),
  };
  return el("button", { ...attributes, onclick }, icon("check"), label);
}

export function optionField(option, send) {
  const field = { bool: flagField, int: numberField, str: textField, choice: choiceField }[
    option.kind
  ];
  return field(option, (value) => send("option", { key: option.key, value }));
}

/** Show a new value in a field, unless the player is typing there. */
export function refresh(field, value) {
  const control = field.control;
  if (!control) field.ariaChecked = String(Boolean(value));
  else if (!control.matches("input:focus")) control.value = value ?? "";
}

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
