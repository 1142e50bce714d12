import { LakeproofError } from "../base/error.ts";
import { asTextField } from "../formats/delimited/fields.ts";
import type { Field } from "../schema/types.ts";
import type { Subject } from "./match/passes.ts";

/** Text is read as these fields only where it means the same to other readers. */
export function faithful(fields: Field[]): Field[] {
  return fields.map((field) => ({ ...field, parsing: "faithful" }));
}

/** The column in which a text reader met a value that its type does not take. */
function columnOfFault(error: unknown, { pairs }: Pick<Subject, "pairs">): string | undefined {
  if (!(error instanceof LakeproofError && error.code === "BAD_VALUE")) return undefined;
  const [name] = pairs
    .filter(({ found }) => found.parsing === "faithful")
    .map(({ found }) => found.name)
    .filter((each) => `${error.column}.`.startsWith(`${each}.`))
    .sort((first, second) => second.length - first.length);
  return name;
}

/** The subject with the faulty column read as text, if the error is about a value that does not parse. */
export function withColumnUnparsed<Compared extends Pick<Subject, "plan" | "pairs">>(
  subject: Compared,
  error: unknown,
): Compared | undefined {
  const name = columnOfFault(error, subject);
  if (name === undefined) return undefined;
  const { plan, pairs } = subject;
  const { text } = plan.scan;
  const faulty = pairs.find(({ found }) => found.name === name)!;
  // The file may spell the name in another letter case than the stated field.
  const loosen = (field: Field): Field =>
    [name, faulty.expected.name].includes(field.name)
      ? { ...asTextField(field), parsing: "verbatim", keepsDigits: faulty.found.keepsDigits }
      : field;
  const files = plan.files.map((file) =>
    // What folders state of the column is in the type that it no longer has.
    "path" in file
      ? { ...file, claims: file.claims?.filter(({ path }) => path[0] !== name) }
      : (plan.retype?.(file, loosen) ?? file),
  );
  const scan = { ...plan.scan, text: { ...text, fields: text.fields?.map(loosen) } };
  return {
    ...subject,
    plan: { ...plan, files, scan, outline: undefined },
    pairs: pairs.map((pair) =>
      pair === faulty ? { ...pair, found: loosen(pair.found), isUnparsed: true } : pair,
    ),
  };
}
