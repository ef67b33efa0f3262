// The first screen: what to do, and samples to try.

import { el } from "../board/dom.js";
import { box, button } from "../web/kit.js";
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
  const blank = ({ name, title }) => button(null, title, () => send("draw", { game: name }));
  const section = (title, content) =>
    el("section", { class: "stack", "aria-label": title }, el("h3", {}, title), content);
  return [
    box(
      "row resume",
      resumable.plan && button("back", "Back to the moves", () => send("screen", { name: "plan" })),
      resumable.review && button("film", "The review", () => send("screen", { name: "review" })),
    ),
    box(
      "hero",
      el("h1", {}, "See your best move."),
      el("p", {}, "Give Gridsight a screenshot of your game, and it draws the moves on it."),
      box(
        "row",
        button("upload", "Choose a screenshot", () => intake.chooser.click(), "primary"),
        intake.canPhotograph && button("camera", "Take a photo", () => intake.camera.click()),
        intake.canPaste && button("paste", "Paste", () => intake.paste()),
      ),
      !intake.canPhotograph && el("p", { class: "quiet" }, "Or drop it here, or press Ctrl+V."),
    ),
    section(
      "Follow a whole game",
      box(
        "row",
        Share.possible && button("window", "Share a window", () => share.start()),
        button("film", "Review a recording", () => intake.recordings.click()),
      ),
    ),
    samples.length > 0 && section("Try a sample", box("samples", ...samples.map(sample))),
    section("Draw a position by hand", box("row", ...blanks.map(blank))),
    phoneHelp(phone),
  ];
}
