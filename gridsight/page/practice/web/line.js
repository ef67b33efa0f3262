// Requests to the server, one at a time, through courier.js.

const RESEND_MS = 2000;

/** The engine's or the server's "no", in a sentence for the player. */
export class Refusal extends Error {}

export class Line {
  #waiting = []; // the first is under way
  #count = 0;
  #name = Math.random().toString(36).slice(2); // a reply to an earlier visit is not ours
  #timer = 0;

  /** `onSilence` is told true while a reply is overdue, and false once it has come. */
  constructor(onSilence, signal) {
    this.onSilence = onSilence;
    addEventListener("gridsight-reply", (event) => this.#receive(event.detail), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    this.signal = signal;
  }

  ask(request) {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ ...request, id: `${this.#name}-${++this.#count}`, resolve, reject });
      if (this.#waiting.length === 1) this.#send(0);
    });
  }

  // A request holds its whole position, so one that is answered twice does no harm.
  #send(attempt) {
    if (this.signal.aborted) return;
    const { resolve, reject, ...request } = this.#waiting[0];
    dispatchEvent(new CustomEvent("gridsight-request", { detail: { ...request, attempt } }));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.onSilence(true);
      this.#send(attempt + 1);
    }, RESEND_MS);
  }

  #receive(reply) {
    const [first] = this.#waiting;
    if (!first) return;
    if (reply.id !== first.id) return reply.arrived && this.#send(0); // it missed the request
    clearTimeout(this.#timer);
    this.onSilence(false);
    this.#waiting.shift();
    if (this.#waiting.length) this.#send(0);
    if (reply.error) first.reject(new Refusal(reply.error));
    else first.resolve(reply.result);
  }
}
