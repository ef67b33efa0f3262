// The widgets of all views, in the look of base.css.

import { el } from "../board/dom.js";

const ICONS = {
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
  download: "M12 4v12M7 11l5 5 5-5M4 16v4h16v-4",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  paste: "M9 3h6v4H9zM9 5H5v16h14V5h-4",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  undo: "M8 5L3 10l5 5M3 10h12a5 5 0 0 1 0 10h-4",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  check: "M4 13l5 5L20 6",
  close: "M6 6l12 12M18 6L6 18",
  corners: "M4 10V4h6M20 14v6h-6",
  zoom: "M10 4a6 6 0 1 0 0 12 6 6 0 0 0 0-12M15 15l6 6M7 10h6M10 7v6",
  warning: "M12 3l10 18H2zM12 10v5M12 18v.1",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3 3",
  window: "M3 5h18v12H3zM8 21h8M12 17v4",
  float: "M3 5h18v14H3zM12 12h6v4h-6z",
  film: "M3 6h13v12H3zM16 10l5-3v10l-5-3",
  down: "M5 9l7 7 7-7",
  cycle: "M20 12a8 8 0 1 1-3-6M18 2v5h-5",
  drop: "M12 3v13M6 10l6 6 6-6M5 21h14",
  grid: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
};

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children);
  return assign(element, attributes);
}

export function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function icon(name) {
  const attributes = { viewBox: "0 0 24 24", class: "icon", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export const box = (classes, ...children) => el("div", { class: classes }, ...children);

/** @param {{ icon?: string, [attribute: string]: unknown }} options */
export function button(label, onclick, options = {}) {
  const { icon: sign, ...attributes } = options;
  return el("button", { type: "button", onclick, ...attributes }, sign && icon(sign), label);
}

export const primary = (label, onclick, options = {}) =>
  button(label, onclick, { class: "primary", ...options });

export const iconButton = (sign, label, onclick) =>
  button(null, onclick, { icon: sign, class: "square", "aria-label": label, title: label });

export const section = (title, ...children) =>
  el("details", {}, el("summary", {}, title), ...children);

/** Something that the player should know, with what they can do about it. */
export const notice = (text, ...ways) => box("notice", icon("warning"), el("p", {}, text), ...ways);

/** A notice that something has failed. */
export const failure = (text, ...ways) =>
  box("notice bad", icon("warning"), el("p", { role: "alert" }, text), ...ways);

/** Rebuild an element's children only when `data` has changed, which keeps focus and taps. */
export function refill(element, data, build) {
  const signature = JSON.stringify(data ?? null);
  if (element.signature === signature) return;
  element.signature = signature;
  element.replaceChildren(...[build(data)].flat(Infinity).filter(Boolean));
}
