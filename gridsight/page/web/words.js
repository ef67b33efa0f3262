// Numbers as the page writes them.

export const figure = (number) => number.toLocaleString("en").replace("-", "−");

export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
