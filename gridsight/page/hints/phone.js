// How to get a hint on a phone without leaving the game.

import { el } from "../board/dom.js";

const STEPS = {
  "iPhone, with Shortcuts": [
    "Make a shortcut, and add the action Take Screenshot.",
    "Add Get Contents of URL with the address above. Method: POST. Request Body: File, the screenshot.",
    "Add Quick Look.",
    "In Settings, Accessibility, Touch, Back Tap, choose the shortcut. Tap the phone’s back twice in the game.",
  ],
  "Android, with the app HTTP Shortcuts": [
    "Make a shortcut with the method POST and the address above.",
    "Request Body: File. Response Handling: show it in a window.",
    "Take a screenshot in the game, tap Share, and choose the shortcut.",
  ],
};

/** `phone` is { address, code }, or null if the server is out of a phone's reach. */
export function phoneHelp(phone) {
  const list = (steps) => el("ol", {}, ...steps.map((step) => el("li", {}, step)));
  const where = phone
    ? [
        el("p", {}, "The phone posts a screenshot to this address, and gets the moves back:"),
        el("code", {}, phone.address),
        el("img", { src: phone.code, alt: "A QR code of this page" }),
        el("p", { class: "quiet" }, "The code opens this page on the phone, to copy the address."),
      ]
    : [
        el(
          "p",
          {},
          "First start Gridsight so that a phone can reach it. Its address then shows here.",
        ),
        el("code", {}, "gridsight serve --host 0.0.0.0"),
      ];
  return el(
    "details",
    { class: "card phone" },
    el("summary", {}, "One tap from a phone"),
    ...where,
    ...Object.entries(STEPS).flatMap(([title, steps]) => [el("h3", {}, title), list(steps)]),
    el("p", { class: "quiet" }, "These steps have not been tried on a real phone."),
  );
}
