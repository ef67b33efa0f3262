// Keys that the player can redefine. A key is a KeyboardEvent's `code`.

import { el } from "../../board/dom.js";
import { box, button, section } from "../../web/kit.js";

const RESERVED = /^(Tab|Escape|(Control|Alt|Meta|OS)(Left|Right)?|F\d+)?$/;

const keyName = (code) => code.replace(/^(Key|Digit)/, "").replace(/^Arrow(.*)/, "$1 arrow");

export class Keys {
  #choosing = null; // the action whose new key is awaited
  #buttons = new Map();

  /**
   * `actions` maps each action to { label, key }. `onPress(action, event)` returns whether it took
   * the key; if not, the page gets it.
   */
  constructor({ game, progress, signal }, actions, onPress) {
    this.game = game;
    this.progress = progress;
    this.actions = actions;
    this.onPress = onPress;
    const rows = Object.entries(actions).map(([action, { label }]) => {
      const choice = button("", () => this.#ask(action), { "data-action": action });
      choice.addEventListener("blur", () => this.#choosing === action && this.#ask(null));
      this.#buttons.set(action, choice);
      return box("key", label, choice);
    });
    const reset = button("Reset the keys", () => this.#save({}));
    const help = el("p", {}, "Choose an action, then press its new key.");
    this.element = section("Keys", help, ...rows, reset);
    addEventListener("keydown", (event) => this.#press(event), { signal, capture: true });
    this.#ask(null);
  }

  /** The name of an action's key, as a player reads it. */
  name(action) {
    return keyName(this.#bound[action]);
  }

  get #bound() {
    const own = this.progress.get("keys", this.game.name) ?? {};
    const pairs = Object.entries(this.actions).map(([name, { key }]) => [name, own[name] ?? key]);
    return Object.fromEntries(pairs);
  }

  #ask(action) {
    this.#choosing = action;
    for (const [name, choice] of this.#buttons) {
      choice.textContent = name === action ? "Press a key…" : this.name(name);
      choice.ariaLabel = `${this.actions[name].label}: ${choice.textContent}`;
    }
  }

  #save(keys) {
    this.progress.update("keys", this.game.name, () => keys);
    this.#ask(null);
  }

  #press(event) {
    const typing = event.composedPath().some((node) => node.matches?.("dialog, input, textarea"));
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (RESERVED.test(event.code)) return this.#ask(null);
    const bound = this.#bound;
    const action = Object.keys(bound).find((name) => bound[name] === event.code);
    if (this.#choosing) {
      // An action that had this key gets the other's old one, so that none is left without.
      const swapped = action && { [action]: bound[this.#choosing] };
      this.#save({ ...bound, ...swapped, [this.#choosing]: event.code });
    } else if (!action || !this.onPress(action, event)) {
      return;
    }
    event.preventDefault();
    event.stopPropagation(); // Streamlit has keys of its own
  }
}
