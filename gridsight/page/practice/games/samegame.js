// SameGame: point at a group to see its worth, tap it to remove it.

import { el } from "../../board/dom.js";
import { counted } from "../../web/words.js";
import { CONTROLS } from "../web/controls.js";
import { GroupControls } from "../web/groups.js";

class SameGameControls extends GroupControls {
  bestAtEnd = true;
  #worth = el("p", { class: "worth" });

  constructor(match) {
    super(match);
    this.screen.under.append(this.#worth);
  }

  help() {
    return "Tap a group of touching tiles of one colour to remove it.";
  }

  showGroup(group, cell) {
    super.showGroup(group);
    const size = group?.cells.length;
    this.board.mark("size", group ? [{ kind: "badge", cells: [cell], text: String(size) }] : []);
    const points = group?.points == null ? "" : `, ${counted(group.points, "point")}`;
    this.#worth.textContent = group ? counted(size, "tile") + points : "";
  }

  finish(view, remark) {
    const bonus = view.steps[0]?.bonus;
    const ending = bonus > 0 ? "That includes a bonus of" : "The tiles that are left cost";
    super.finish(
      view,
      bonus ? `${ending} ${counted(Math.abs(bonus), "point")}. ${remark}` : remark,
    );
  }
}

CONTROLS.set("samegame", SameGameControls);
