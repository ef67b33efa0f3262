// The ways in for a screenshot: a file, the camera, a drop, a paste. All end in Streamlit's uploader.

import { el } from "../board/dom.js";

const UPLOADER = ".st-key-screenshot input[type=file]";
const RETRY = 100; // ms
const GIVE_UP = 30_000;
const UNREACHED = "The screenshot has not arrived: check that Gridsight still runs, and try again.";

export class Intake {
  canPaste = Boolean(navigator.clipboard?.read); // browsers keep this from plain http on a network
  canPhotograph = matchMedia("(pointer: coarse)").matches;

  constructor({ onSent, onRefused, onDrag }) {
    Object.assign(this, { onSent, onRefused, onDrag });
    this.chooser = this.#input({});
    this.camera = this.#input({ capture: "environment" });
    this.element = el("div", { hidden: true }, this.chooser, this.camera);
  }

  /** Take drops and pastes anywhere on the page, until `signal` aborts. */
  listen(signal) {
    const on = (type, listener) => document.addEventListener(type, listener, { signal });
    on("paste", (event) => this.take(event.clipboardData.files[0]));
    on("dragleave", (event) => event.relatedTarget || this.onDrag(false));
    on("dragover", (event) => {
      event.preventDefault();
      this.onDrag(event.dataTransfer.types.includes("Files"));
    });
    on("drop", (event) => {
      event.preventDefault();
      this.onDrag(false);
      this.take(event.dataTransfer.files[0]);
    });
  }

  async paste() {
    const isImage = (type) => type.startsWith("image/");
    const items = await navigator.clipboard.read().catch(() => null);
    const item = items?.find(({ types }) => types.some(isImage));
    if (item) return this.take(new File([await item.getType(item.types.find(isImage))], "pasted"));
    this.onRefused(
      items
        ? "The clipboard holds no picture: copy a screenshot first."
        : "The browser did not allow pasting: press Ctrl+V, or choose the file.",
    );
  }

  take(file) {
    if (!file) return;
    if (file.size > this.limit.bytes) return this.onRefused(this.limit.refusal);
    this.arrived();
    this.latest = file;
    this.deadline = setTimeout(() => this.onRefused(UNREACHED), GIVE_UP);
    this.onSent();
    this.#handOver(file);
  }

  arrived() {
    clearTimeout(this.deadline);
    this.latest = null;
  }

  // A phone drops the connection while its photo picker is open, and the uploader is disabled
  // until Streamlit has connected again.
  #handOver(file) {
    if (file !== this.latest) return;
    const uploader = document.querySelector(UPLOADER);
    if (uploader && !uploader.disabled) {
      const transfer = new DataTransfer();
      transfer.items.add(file);
      uploader.files = transfer.files;
      uploader.dispatchEvent(new Event("change", { bubbles: true }));
    } else {
      setTimeout(() => this.#handOver(file), RETRY);
    }
  }

  #input(attributes) {
    const onchange = ({ target }) => {
      this.take(target.files[0]);
      target.value = ""; // so that the same file can be chosen again
    };
    return el("input", { type: "file", accept: "image/*,.heic", onchange, ...attributes });
  }
}
