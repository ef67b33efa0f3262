// Small helpers for building elements and moving them.

/** A new element. Strings among the children stay text; "onclick" and its like are listeners. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child != null && child !== false));
  return element;
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const sameCell = (a, b) => a?.[0] === b?.[0] && a?.[1] === b?.[1];

const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Animate an element; resolves when that ends or is cut short, and at once if motion is off. */
export function tween(element, keyframes, timing) {
  if (!element || reducedMotion() || document.hidden) return Promise.resolve();
  const animation = element.animate(keyframes, { fill: "backwards", ...timing });
  return animation.finished.catch(() => {});
}
