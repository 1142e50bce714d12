import { unlessRefused } from "../../schema/obstacles.ts";
import { formsOfRegex, MOST_REGEX_LENGTH } from "../../spec/regex-forms.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";

/** What a column's text must pass, with hints on where to look for such text. */
export interface TextTest {
  accepts(text: string): boolean;
  /** Its matches may pass. */
  regex?: string;
  /** Text that the test names, and so may single out. */
  literals: string[];
}

/** Tried in turn, where a test only says what the text must not be. */
const PLAIN_REGEXES = ["[A-Za-z0-9]+", "[a-z0-9]+", "[A-Z0-9]+", "[a-z]+", "[A-Z]+", "[0-9]+"];
/** Takes each character of a wide class once. */
const ROUNDS = 96;

/** For each form, every word in every place: once with all places in step, and once out of step. */
function* samplesOf(forms: string[][][]): Generator<string> {
  for (const lists of forms) {
    const rounds = Math.min(Math.max(1, ...lists.map(({ length }) => length)), ROUNDS);
    for (let round = 0; round < 2 * rounds; round++) {
      const stride = round < rounds ? 0 : 7;
      yield lists.map((words, place) => words[(round + place * stride) % words.length]).join("");
    }
  }
}

/** Its letters in one case, where it names them in ranges. */
function variantsOf(regex: string): string[] {
  const inOneCase = (range: string, digits: string): string =>
    regex.replace(/\\.|\[(?:\\.|[^\]])*\]|\./g, (part) => {
      if (part === "." || part === "\\w" || part === "\\S" || part.startsWith("[^"))
        return `[${range}${digits}]`;
      return part.startsWith("[") ? part.replace(/a-z|A-Z/g, range) : part;
    });
  // A match need not be the whole text, so an open end may be followed by more.
  const padded = `${regex.startsWith("^") ? "" : "[a-z]*"}(?:${regex})${regex.endsWith("$") ? "" : "[a-z]*"}`;
  const isAnchored = /^\^.*\$$/s.test(regex);
  const open = regex.replace(/^\^/, "").replace(/\$$/, "");
  const filled = `${regex.startsWith("^") ? "" : "[a-z]{1,8}"}(?:${open})${regex.endsWith("$") ? "" : "[a-z]{1,8}"}`;
  const whole = isAnchored ? [regex] : [filled, regex, padded];
  return [...whole, inOneCase("a-z", "0-9"), inOneCase("A-Z", "0-9"), inOneCase("a-z", "")];
}

/** Keys whose text passes all the tests, within the lengths that `values` states. */
export function passingText({ length = {} }: ColumnSpec, tests: TextTest[]): ColumnSpec | undefined {
  const ends = typeof length === "object" ? length : { min: length, max: length };
  const bounds = { min: Number(ends.min ?? 0), max: Number(ends.max ?? MOST_REGEX_LENGTH) };
  const passes = (text: string): boolean => tests.every(({ accepts }) => accepts(text));
  const failing = tests
    .flatMap(({ literals }) => literals.flatMap((text) => [text, text.toLowerCase(), text.toUpperCase()]))
    .filter((text) => !passes(text) && text.length <= bounds.max);

  function isSafe(regex: string, min: number): boolean {
    const forms = unlessRefused(
      () => formsOfRegex(regex, { ...bounds, min }),
      () => undefined,
    );
    if (!forms) return false;
    const whole = new RegExp(`^(?:${regex})$`);
    if (failing.some((text) => text.length >= min && whole.test(text))) return false;
    for (const text of samplesOf(forms)) if (!passes(text)) return false;
    return true;
  }

  const hinted = tests.flatMap(({ regex }) => (regex === undefined ? [] : variantsOf(regex)));
  const pastFailing = Math.max(bounds.min, 1, ...failing.map((text) => text.length + 1));
  for (const min of new Set([bounds.min, pastFailing, Math.max(pastFailing, 8)])) {
    const regex = [...new Set([...hinted, ...PLAIN_REGEXES])].find((each) => isSafe(each, min));
    if (regex === undefined) continue;
    const stated = { ...ends, ...(min > bounds.min && { min }) };
    return { regex, ...(Object.keys(stated).length > 0 && { length: stated }) };
  }
  return undefined;
}
