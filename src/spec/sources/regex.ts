import { filledText } from "../key-kinds.ts";
import { formsOfRegex, MOST_REGEX_LENGTH } from "../regex-forms.ts";
import { LENGTH_KEYS, readLength } from "./length.ts";
import type { SourceDefinition } from "./source.ts";

const REGEX_KEYS = {
  regex: filledText("A regular expression, in JavaScript's syntax, that each whole value matches."),
  ...LENGTH_KEYS,
};

export const regex: SourceDefinition<typeof REGEX_KEYS> = {
  keys: REGEX_KEYS,
  askedBy: "regex",
  suits: (type) => type.kind === "string",
  read(keys, context) {
    const place = context.place.at("regex");
    if (keys.regex!.length > MOST_REGEX_LENGTH)
      return place.report(`The expression is over ${MOST_REGEX_LENGTH} characters long. Shorten it.`);
    const { min, max } = readLength(keys, { min: 0, max: MOST_REGEX_LENGTH }, context.place);
    const forms = place.attempt(() =>
      formsOfRegex(keys.regex!, { min, max: Math.min(max, MOST_REGEX_LENGTH) }),
    );
    return forms && { kind: "phrases", forms };
  },
};
