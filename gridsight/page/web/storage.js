// JSON values in the browser's storage. Where that is refused, they last until a reload.

/** `storage()` gives localStorage or sessionStorage: merely naming one can throw. */
function store(storage, prefix) {
  const unsaved = new Map();
  return {
    get(name) {
      try {
        return unsaved.get(name) ?? JSON.parse(storage().getItem(prefix + name));
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        storage().setItem(prefix + name, JSON.stringify(value));
        unsaved.delete(name);
      } catch {
        unsaved.set(name, value);
      }
    },
  };
}

/** What outlasts a visit: the player's choice of rules. */
export const browserStore = store(() => localStorage, "gridsight-");

/** Practice's games under way, so that a reload or another view does not end them. */
export const tabStore = store(() => sessionStorage, "gridsight.practice.");
