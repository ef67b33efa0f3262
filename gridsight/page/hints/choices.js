// The player's choice of rules, kept in the browser for the next visit.

const NAME = "gridsight-choices";

export function keptChoices() {
  try {
    return JSON.parse(localStorage.getItem(NAME));
  } catch {
    return null; // storage is forbidden, or holds something else
  }
}

export function keepChoices(choices) {
  try {
    localStorage.setItem(NAME, JSON.stringify({ ...keptChoices(), ...choices }));
  } catch {
    // They still last for this visit.
  }
}
