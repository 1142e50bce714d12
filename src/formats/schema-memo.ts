/**
 * Remembers the schema of the file that was opened last. The files of a folder mostly share theirs, and for a small
 * file it is more work than the rows. What it gives is shared between readers, so they must leave it as it is.
 */
export class SchemaMemo {
  #key: string | undefined;
  #schema: unknown;

  /** `key` names the format, and holds all that the schema is made from. */
  recall<Schema>(key: string, parse: () => Schema): Schema {
    if (key !== this.#key) {
      this.#schema = parse();
      this.#key = key;
    }
    return this.#schema as Schema;
  }

  forget(): void {
    this.#key = undefined;
  }
}
