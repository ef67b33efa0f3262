// The Practice view: the choice of game, and the match that is shown.

import { el } from "../../board/dom.js";
import { box, button, notice, refill } from "../../web/kit.js";
import { tabStore } from "../../web/storage.js";
import { progressNotice, progressSection } from "./backup.js";
import { Line } from "./line.js";
import { Match } from "./match.js";
import { Progress } from "./progress.js";

class Practice {
  #life = new AbortController();
  #matchLife = new AbortController();
  #notice = el("div", { class: "trouble", role: "alert" });
  #silence = el(
    "div",
    { class: "silence", role: "alert", hidden: true },
    notice("Waiting for the server…"),
  );
  #table = el("div");
  #offer = button("Go on from the position in Hints", () => this.#takeOffer(), {
    class: "offer",
    hidden: true,
  });
  #start = null;

  constructor(parent, games) {
    const { signal } = this.#life;
    this.games = games;
    this.line = new Line((silent) => (this.#silence.hidden = !silent), signal);
    this.progress = new Progress(() => this.#showNotice());
    this.backup = progressSection(this.progress, () => this.#choose(this.match.game.name));
    this.tabs = games.map(({ name, title }) => button(title, () => this.#choose(name), { name }));
    const tabs = el("nav", { "aria-label": "Games" }, ...this.tabs);
    const parts = [tabs, this.#offer, this.#notice, this.#silence, this.#table];
    parent.append(box("practice", ...parts));
    this.#showNotice();
    this.#onWidth(() => this.match?.screen.fit(), signal);
  }

  /** Offer the position that Hints holds, if there is one. A new one chooses its game. */
  offer(start) {
    const text = JSON.stringify(start);
    const unseen = start && text !== tabStore.get("offered");
    this.#start = start;
    tabStore.set("offered", text);
    if (unseen || !this.match) this.#choose(unseen ? start.game : tabStore.get("chosen"));
    this.#showOffer();
  }

  close() {
    this.#matchLife.abort();
    this.#life.abort();
  }

  #choose(name) {
    const game = this.games.find((each) => each.name === name) ?? this.games[0];
    tabStore.set("chosen", game.name);
    for (const tab of this.tabs) tab.ariaPressed = String(tab.name === game.name);
    this.#matchLife.abort();
    this.#matchLife = new AbortController();
    this.match = new Match(game, this, this.#matchLife.signal);
    this.match.screen.more.append(this.backup);
    this.#table.replaceChildren(this.match.screen.element);
    this.#showOffer();
    this.match.open();
  }

  #showOffer() {
    this.#offer.hidden = this.#start?.game !== this.match.game.name;
    const taken = tabStore.get("taken") === JSON.stringify(this.#start);
    if (taken)
      this.match.screen.more.prepend(this.#offer); // still there, but out of the way
    else this.#notice.before(this.#offer);
  }

  #takeOffer() {
    tabStore.set("taken", JSON.stringify(this.#start));
    this.#showOffer();
    this.match.adopt(this.#start);
  }

  #showNotice() {
    refill(
      this.#notice,
      this.progress.trouble,
      (trouble) => trouble && progressNotice(this.progress),
    );
  }

  /** A phone's window changes its height as it scrolls, which must not resize the board. */
  #onWidth(listener, signal) {
    let width = innerWidth;
    const resized = () => {
      if (innerWidth !== width || matchMedia("(pointer: fine)").matches) listener();
      width = innerWidth;
    };
    addEventListener("resize", resized, { signal });
  }
}

export default function ({ parentElement, data }) {
  parentElement.practice ??= new Practice(parentElement, data.games);
  const practice = parentElement.practice;
  practice.offer(data.start);
  return () => practice.close();
}
