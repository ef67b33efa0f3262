// The hint in a small window that stays above the game.

import { el } from "../board/dom.js";

const SIZE = { width: 300, height: 460 };
const FILLING = "position: fixed; inset: 0; width: 100%; height: 100%; object-fit: contain";

export class Float {
  static possible = "documentPictureInPicture" in window || document.pictureInPictureEnabled;
  #image = el("img", { alt: "The moves", style: FILLING, onload: () => this.#paint() });
  #canvas = null; // where only a video can float, it shows this

  show(url) {
    if (this.#image.src !== url) this.#image.src = url;
  }

  async open() {
    if ("documentPictureInPicture" in window) {
      const { body } = (await window.documentPictureInPicture.requestWindow(SIZE)).document;
      body.style.background = "#0e1120";
      return body.append(this.#image);
    }
    this.#canvas = el("canvas");
    const srcObject = this.#canvas.captureStream();
    const video = Object.assign(el("video"), { muted: true, srcObject });
    this.#paint();
    await video.play();
    await video.requestPictureInPicture();
  }

  #paint() {
    const { naturalWidth: width, naturalHeight: height } = this.#image;
    if (!this.#canvas || !width) return;
    Object.assign(this.#canvas, { width, height }).getContext("2d").drawImage(this.#image, 0, 0);
  }
}
