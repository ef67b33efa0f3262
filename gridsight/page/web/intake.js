// The ways in for screenshots: files, the camera, a drop, a paste. They end in Streamlit's
// uploader, which uploads.py puts on the page, hidden.

import { el } from "../board/dom.js";

const UPLOADER = ".st-key-uploader input[type=file]";
const TOO_LARGE = "application/x-too-large"; // uploads.py knows it too
// Bytes. The uploader takes three round trips; a message takes one, but is a third larger.
const SMALL = 2 * 2 ** 20;
const RETRY = 100; // ms
const PATIENCE = { once: 30_000, perFile: 5_000 };
const UNREACHED = "The upload has not arrived: check that Gridsight still runs, and try again.";

const isRecording = ({ name, type }) =>
  /^video\/|^image\/gif$/.test(type) || /\.(mp4|m4v|mov|webm|mkv)$/i.test(name);

export class Intake {
  canPaste = Boolean(navigator.clipboard?.read); // browsers keep this from plain http on a network
  canPhotograph = matchMedia("(pointer: coarse)").matches;

  /**
   * `limits` is { bytes, files }. With a limit of one file, the first of several is taken.
   * `onSmall(name, base64)`, if given, takes a small file in place of the uploader.
   * `onRecording(file)`, if given, takes a video or a GIF.
   */
  constructor(limits, { onSent, onRefused, onDrag, onSmall = null, onRecording = null }) {
    this.limits = limits;
    this.onSent = onSent;
    this.onRefused = onRefused;
    this.onDrag = onDrag;
    this.onSmall = onSmall;
    this.onRecording = onRecording;
    this.chooser = this.#input({ multiple: limits.files > 1 });
    this.camera = this.#input({ capture: "environment" });
    this.recordings = this.#input({ accept: "video/*,.mkv,.gif" });
    this.element = el("div", { hidden: true }, this.chooser, this.camera, this.recordings);
  }

  /** Take drops and pastes anywhere on the page, and keys too for `onKey`. Returns how to stop. */
  listen(onKey = (_event) => {}) {
    this.listening?.abort();
    this.listening = new AbortController();
    const own = this.listening;
    const on = (type, listener) =>
      document.addEventListener(type, listener, { signal: own.signal });
    on("keydown", onKey);
    on("paste", (event) => this.take([...event.clipboardData.files]));
    on("dragleave", (event) => event.relatedTarget || this.onDrag(false));
    on("dragover", (event) => {
      event.preventDefault();
      this.onDrag(event.dataTransfer.types.includes("Files"));
    });
    on("drop", (event) => {
      event.preventDefault();
      this.onDrag(false);
      this.take([...event.dataTransfer.files]);
    });
    return () => own.abort();
  }

  async paste() {
    const isImage = (type) => type.startsWith("image/");
    const items = await navigator.clipboard.read().catch(() => null);
    const item = items?.find(({ types }) => types.some(isImage));
    if (item)
      return this.take([new File([await item.getType(item.types.find(isImage))], "pasted")]);
    this.onRefused(
      items
        ? "The clipboard holds no picture: copy a screenshot first."
        : "The browser did not allow pasting: press Ctrl+V, or choose the file.",
    );
  }

  take(offered) {
    const { bytes, files: most } = this.limits;
    if (!offered.length) return;
    if (this.onRecording && isRecording(offered[0])) return this.onRecording(offered[0]);
    if (most > 1 && offered.length > most) {
      const advice = "choose fewer, or use the command “gridsight batch”";
      return this.onRefused(
        `Those are ${offered.length} files, and the limit is ${most}: ${advice}.`,
      );
    }
    // The uploader would drop a large file without telling Python, so an empty one stands in.
    const sendable = (file) =>
      file.size > bytes ? new File([], file.name, { type: TOO_LARGE }) : file;
    const files = offered.slice(0, most).map(sendable);
    this.arrived();
    this.latest = files;
    const patience = PATIENCE.once + PATIENCE.perFile * files.length;
    this.deadline = setTimeout(() => this.onRefused(UNREACHED), patience);
    this.onSent(files.length);
    if (this.onSmall && files[0].size > 0 && files[0].size <= SMALL) this.#encode(files);
    else this.#handOver(files);
  }

  #encode(files) {
    const reader = new FileReader();
    reader.onerror = () => this.#handOver(files);
    reader.onload = () => {
      if (files !== this.latest) return;
      this.arrived();
      this.onSmall(files[0].name, String(reader.result).split(",").at(-1));
    };
    reader.readAsDataURL(files[0]);
  }

  arrived() {
    clearTimeout(this.deadline);
    this.latest = null;
  }

  // A phone drops the connection while its photo picker is open, and the uploader is disabled
  // until Streamlit has connected again.
  #handOver(files) {
    if (files !== this.latest) return;
    /** @type {HTMLInputElement} */
    const uploader = document.querySelector(UPLOADER);
    if (uploader && !uploader.disabled) {
      const transfer = new DataTransfer();
      for (const file of files) transfer.items.add(file);
      uploader.files = transfer.files;
      uploader.dispatchEvent(new Event("change", { bubbles: true }));
    } else {
      setTimeout(() => this.#handOver(files), RETRY);
    }
  }

  #input(attributes) {
    const onchange = ({ target }) => {
      this.take([...target.files]);
      target.value = ""; // so that the same file can be chosen again
    };
    return el("input", { type: "file", accept: "image/*,.heic", onchange, ...attributes });
  }
}
