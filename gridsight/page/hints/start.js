// The first screen: what to do, and samples to try.

import { el } from "../board/dom.js";
import { box, button, primary } from "../web/kit.js";
import { phoneHelp } from "./phone.js";
import { Share } from "./share.js";

export function startScreen({ samples, blanks, resumable, phone }, intake, share, send) {
  const sample = ({ name, title, label, url }) =>
    el(
      "button",
      {
        class: "sample",
        "data-sample": name,
        "aria-label": label,
        onclick: () => send("sample", { name }),
      },
      el("img", { src: url, alt: "" }),
      title,
    );
  const blank = ({ name, title }) => button(title, () => send("draw", { game: name }));
  const section = (title, content) =>
    el("section", { class: "stack", "aria-label": title }, el("h3", {}, title), content);
  return [
    box(
      "row resume",
      resumable.plan &&
        button("Back to the moves", () => send("screen", { name: "plan" }), { icon: "back" }),
      resumable.review &&
        button("The review", () => send("screen", { name: "review" }), { icon: "film" }),
    ),
    box(
      "hero",
      el("h1", {}, "See your best move."),
      el("p", {}, "Give Gridsight a screenshot of your game, and it draws the moves on it."),
      box(
        "row",
        primary("Choose a screenshot", () => intake.chooser.click(), { icon: "upload" }),
        intake.canPhotograph &&
          button("Take a photo", () => intake.camera.click(), { icon: "camera" }),
        intake.canPaste && button("Paste", () => intake.paste(), { icon: "paste" }),
      ),
      !intake.canPhotograph && el("p", { class: "quiet" }, "Or drop it here, or press Ctrl+V."),
    ),
    section(
      "Follow a whole game",
      box(
        "row",
        Share.possible && button("Share a window", () => share.start(), { icon: "window" }),
        button("Review a recording", () => intake.recordings.click(), { icon: "film" }),
      ),
    ),
    samples.length > 0 && section("Try a sample", box("samples", ...samples.map(sample))),
    section("Draw a position by hand", box("row", ...blanks.map(blank))),
    phoneHelp(phone),
  ];
}
