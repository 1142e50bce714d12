import { isText } from "../../schema/types.ts";
import { withCaseSwitched } from "./in-bulk.ts";
import type { Loss } from "./loss.ts";

// Java, Python and Spark use Unicode's full mappings, in which ß becomes SS. DuckDB maps each character to one
// other, and PostgreSQL under the C locale changes ASCII alone.

const BEYOND_ASCII = /[\u0080-\uffff]/;
const GREEK_WITH_IOTA = "ᾈᾉᾊᾋᾌᾍᾎᾏᾘᾙᾚᾛᾜᾝᾞᾟᾨᾩᾪᾫᾬᾭᾮᾯᾼῌῼ";
/** Where the full mapping has several characters, and the simple one still changes something. */
const SIMPLE_UPPER = new Map(Array.from(`ẞ${GREEK_WITH_IOTA}`, (upper) => [upper.toLowerCase(), upper]));
const SIMPLE_LOWER = new Map([["İ", "i"]]);

function caseLoss(word: string, change: (text: string) => string, exceptions: Map<string, string>): Loss {
  function changeOne(character: string): string {
    const changed = change(character);
    return changed.length === character.length ? changed : (exceptions.get(character) ?? character);
  }
  return {
    suits: isText,
    isCleanup: true,
    alter({ type, literal: text }) {
      if (typeof text !== "string") return [];
      const others = BEYOND_ASCII.test(text)
        ? [text.replace(/[A-Za-z]+/g, change), Array.from(text, changeOne).join("")]
        : [];
      return [change(text), ...others].filter((each) => each !== text).map((literal) => ({ type, literal }));
    },
    inBulk: withCaseSwitched(change("a") === "a" ? "A" : "a"),
    describe: () => `turned into ${word} case`,
  };
}

export const CASE_LOSSES: Record<string, Loss> = {
  lowercased: caseLoss("lower", (text) => text.toLowerCase(), SIMPLE_LOWER),
  uppercased: caseLoss("upper", (text) => text.toUpperCase(), SIMPLE_UPPER),
};
