// The visitor's progress, in the browser's storage. docs/practice.md gives the record's format.

const PROGRESS_KEY = "gridsight.progress";
const BACKUP_KEY = "gridsight.progress.backup";
const FORMAT = "gridsight-progress";
const VERSION = 1;
export const LARGEST_RECORD = 2 ** 20;

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const objectOf = (test) => (value) => isObject(value) && Object.values(value).every(test);
const isSetting = (value) => ["string", "number", "boolean"].includes(typeof value);

// Each section holds one entry for each game.
const SECTIONS = {
  levels: (level) => Number.isInteger(level) && level >= 1,
  best: objectOf(Number.isFinite),
  keys: objectOf((code) => typeof code === "string"),
  settings: objectOf(isSetting),
};

/** Its message finishes the sentence "This record …". */
export class BadRecord extends Error {}

function parseRecord(text) {
  let record;
  try {
    record = JSON.parse(text);
  } catch {
    throw new BadRecord("is damaged (it is not JSON)");
  }
  if (record?.format !== FORMAT || !Number.isInteger(record.version) || record.version < 1) {
    throw new BadRecord("is damaged, or is not Gridsight's");
  }
  if (record.version > VERSION) {
    throw new BadRecord(`comes from a newer Gridsight (version ${record.version} of the record)`);
  }
  for (const [section, test] of Object.entries(SECTIONS)) {
    if (section in record && !objectOf(test)(record[section])) {
      throw new BadRecord(`is damaged (its "${section}" cannot be read)`);
    }
  }
  return record;
}

export class Progress {
  #record = { format: FORMAT, version: VERSION };
  #refused = false; // the browser would not store the last change
  unreadable = null; // the stored text, while it is one that must not be overwritten
  trouble = ""; // why progress is not being saved

  constructor(onChange) {
    this.onChange = onChange;
    this.#load();
  }

  get(section, game) {
    return this.#record[section]?.[game];
  }

  /** Replace a game's entry by `change(entry)`. */
  update(section, game, change) {
    this.#load(); // another tab may have saved since
    this.#record[section] = { ...this.#record[section], [game]: change(this.get(section, game)) };
    if (this.unreadable === null) this.#store(PROGRESS_KEY, JSON.stringify(this.#record));
    this.onChange();
  }

  exported() {
    this.#load();
    return JSON.stringify(this.#record, null, 2);
  }

  /** Take over a record, and keep the stored one as the backup. Throws BadRecord. */
  replaceBy(text) {
    const record = parseRecord(text);
    const stored = this.#stored();
    this.#record = record;
    if (stored === null || this.#store(BACKUP_KEY, stored)) {
      this.#store(PROGRESS_KEY, JSON.stringify(record));
    }
    this.#load();
    this.onChange();
  }

  #stored() {
    try {
      return localStorage.getItem(PROGRESS_KEY);
    } catch {
      return null;
    }
  }

  #load() {
    if (this.#refused) return;
    const text = this.#stored();
    Object.assign(this, { unreadable: null, trouble: "" });
    try {
      if (text !== null) this.#record = parseRecord(text);
    } catch (error) {
      this.unreadable = text;
      this.trouble = `Your saved progress ${error.message}. It is kept as it is, and new progress is not saved.`;
    }
  }

  #store(key, text) {
    try {
      localStorage.setItem(key, text);
      Object.assign(this, { trouble: "" });
      this.#refused = false;
    } catch {
      this.trouble = "This browser does not let Gridsight save progress: export it to keep it.";
      this.#refused = true;
    }
    return !this.#refused;
  }
}
