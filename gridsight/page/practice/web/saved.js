// The games under way in this tab, so that a reload or another view does not end them.

const SAVED_KEY = "gridsight.practice";
const remembered = new Map(); // stands in where the browser refuses storage

export function saved(name) {
  try {
    return remembered.get(name) ?? JSON.parse(sessionStorage.getItem(`${SAVED_KEY}.${name}`));
  } catch {
    return null;
  }
}

export function save(name, value) {
  remembered.set(name, value);
  try {
    sessionStorage.setItem(`${SAVED_KEY}.${name}`, JSON.stringify(value));
  } catch {
    // The game then lasts until the page is reloaded.
  }
}
