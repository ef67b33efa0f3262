// A recording's review: how far it has got, and then the review itself.

import { el } from "../board/dom.js";
import { box, button, failure, icon } from "../web/kit.js";

export function reviewScreen({ name, done, problem, folder }, send) {
  const back = button("Back", () => send("screen", { name: "start" }), { icon: "back" });
  if (!done) {
    return [
      el("h2", {}, `Reviewing ${name}`),
      el("progress", { max: 1, "aria-label": "The share that is done" }),
      el("p", { class: "quiet", role: "status" }),
      box(
        "row",
        back,
        button("Stop here", () => send("stop_review"), { icon: "close" }),
      ),
    ];
  }
  const archive = { class: "button", download: true, href: `${folder}/gridsight-review.zip` };
  return [
    box("row", back, folder && el("a", archive, icon("download"), "Download the review")),
    problem && failure(problem),
    folder && el("iframe", { title: "The review", src: `${folder}/index.html` }),
  ];
}

/** In place, so that the buttons stay under the finger. */
export function showProgress(element, { share, positions }) {
  element.querySelector("progress").value = share;
  element.querySelector("[role=status]").textContent =
    `${Math.round(100 * share)} % done. Positions so far: ${positions}.`;
}
