// Requests to the server, one at a time.

import { sleep } from "../../board/dom.js";
import { post, Unreached } from "../../web/post.js";

const OVERDUE_MS = 2000;

/** The engine's or the server's "no", in a sentence for the player. */
export class Refusal extends Error {}

export class Line {
  #address = `/practice?player=${Math.random().toString(36).slice(2)}`; // it names the coach
  #latest = Promise.resolve();

  /**
   * @param {(silent: boolean) => void} onSilence told true while a reply is overdue, then false
   * @param {AbortSignal} signal once it is aborted, no more is asked and nothing is answered
   */
  constructor(onSilence, signal) {
    this.onSilence = onSilence;
    this.signal = signal;
  }

  ask(request) {
    const answered = this.#latest.then(() => this.#exchange(request));
    this.#latest = answered.catch(() => {});
    return answered;
  }

  // A request holds its whole position, so it can wait for a server that is starting again.
  async #exchange(request) {
    const overdue = setTimeout(() => this.onSilence(true), OVERDUE_MS);
    let reply;
    while (!reply && !this.signal.aborted) {
      reply = await post(this.#address, JSON.stringify(request)).catch((error) =>
        error instanceof Unreached ? sleep(OVERDUE_MS) : { error: error.message },
      );
    }
    clearTimeout(overdue);
    if (this.signal.aborted) return new Promise(() => {});
    this.onSilence(false);
    if (reply.error) throw new Refusal(reply.error);
    return reply.result;
  }
}
