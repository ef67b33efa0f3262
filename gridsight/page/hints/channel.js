// The player's actions on their way to Python.
//
// Streamlit merges messages that come quickly, so a message for each tap loses taps. Each message
// here holds every action that Python has not yet confirmed, and Python skips those it has done.

const RESEND = 3000; // ms; a message that is sent while the phone reconnects goes nowhere

export class Channel {
  pending = [];
  #sender = Math.random().toString(36).slice(2);
  #count = 0;

  /** Streamlit hands over a new `setStateValue` with each view. */
  connect(setStateValue, confirmed) {
    this.post = (value) => setStateValue("actions", value);
    this.pending = this.pending.filter(({ n }) => n > (confirmed[this.#sender] ?? 0));
    this.#remind();
  }

  send(verb, details = {}) {
    this.pending = [...this.pending, { n: ++this.#count, verb, details }];
    this.#flush();
  }

  #flush() {
    this.post({ sender: this.#sender, actions: this.pending, sent: Date.now() });
    this.#remind();
  }

  #remind() {
    this.close();
    if (this.pending.length) this.timer = setTimeout(() => this.#flush(), RESEND);
  }

  close() {
    clearTimeout(this.timer);
  }
}
