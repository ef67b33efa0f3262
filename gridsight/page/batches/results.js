// A batch's results. Each opens in Hints or Inspect.

import { el } from "../board/dom.js";
import { box, button, refill } from "../web/kit.js";

const VERDICTS = { solved: "✓ Solved", unsure: "? Unsure", failed: "✕ Failed" };

function row({ name, status, notes, thumbnail, views }, open) {
  const picture = thumbnail && el("img", { src: thumbnail, alt: "", onclick: () => open("Hints") });
  const buttons = views.map((view) => button(view, () => open(view)));
  const words = [el("b", {}, name), ...notes.map((note) => el("p", {}, note))];
  return el(
    "tr",
    { class: status },
    el("td", {}, picture),
    el("td", {}, ...words, box("row", el("span", {}, VERDICTS[status]), ...buttons)),
  );
}

export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.holder ??= parentElement.appendChild(el("div"));
  parentElement.send = setTriggerValue;
  const rows = () =>
    data.map((each, index) => row(each, (view) => parentElement.send("open", { index, view })));
  refill(parentElement.holder, data, () =>
    el("table", { class: "results" }, el("tbody", {}, ...rows())),
  );
}
