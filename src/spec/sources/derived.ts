import { formatLiteral } from "../../schema/literal-format.ts";
import { rangeOf } from "../../schema/literal-primitive.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type IntegralType, isIntegral, isNested } from "../../schema/types.ts";
import type { Column, Values } from "../dataset.ts";
import { DISTRIBUTION_KEYS, readIntegralDistribution } from "../distribution.ts";
import { boundsOf, mayBeNull } from "../facts.ts";
import { filledText, written } from "../key-kinds.ts";
import { group } from "../keys.ts";
import type { Place } from "../problems.ts";
import { MULTIPLE_KEYS, readMultiples } from "./multiples.ts";
import type { SourceContext, SourceDefinition } from "./source.ts";
import { parseStep } from "./steps.ts";

// Values that are made from other columns of the same row.

const OFFSET_KEYS = {
  offset: group(
    {
      from: filledText("The name of a column of the same type."),
      min: written('The least amount; 0 by default. For dates and times, their unit or a span like "15m".'),
      max: written("The greatest amount."),
    },
    "Another column's value plus a random amount, as a stop follows its start.",
  ),
  ...DISTRIBUTION_KEYS,
  ...MULTIPLE_KEYS,
};
const TEMPLATE_KEYS = {
  template: filledText("Text in which {name} stands for another column's value, and {{ and }} for braces."),
};
const TEMPLATE_TOKEN = /\{\{|\}\}|\{([^{}]+)\}|[{}]|[^{}]+/g;

export function readInput(name: string, place: Place, context: SourceContext): Column | undefined {
  const input = context.sibling(name, place);
  if (!input || context.field.nullable || !mayBeNull(input)) return input;
  return place.report(`"${name}" may be null, and this column may not. Make both REQUIRED, or neither.`);
}

/** The values, unless a sum could leave the type. */
export function checkSums(
  values: Values,
  { field, positionCount }: SourceContext,
  place: Place,
): Values | undefined {
  const type = field.type as IntegralType;
  const sums = boundsOf(values, positionCount);
  const { min, max } = rangeOf(type);
  if (sums.min >= min && sums.max <= max) return values;
  return place.report(
    `The sum could pass ${formatLiteral(type, sums.max > max ? max : min)}, the end of ${typeName(type)}. Narrow the range of either part, or use a wider type.`,
  );
}

export const offset: SourceDefinition<typeof OFFSET_KEYS> = {
  keys: OFFSET_KEYS,
  askedBy: "offset",
  suits: isIntegral,
  followsPosition: true,
  isDerived: true,
  read(keys, context) {
    const type = context.field.type as IntegralType;
    const place = context.place.at("offset");
    const { from: name, min: least = 0, max: greatest } = keys.offset!;
    if (name === undefined || greatest === undefined)
      return place.report('The offset needs "from" and "max".');
    const min = place.at("min").attempt(() => parseStep(type, least));
    const max = place.at("max").attempt(() => parseStep(type, greatest));
    const from = readInput(name, place.at("from"), context);
    if (min === undefined || max === undefined || !from) return undefined;
    if (min > max) return place.report('In "offset": "min" is above "max". Swap them.');
    if (typeName(from.field.type) !== typeName(type)) {
      return place.report(
        `"${name}" is ${typeName(from.field.type)}, not ${typeName(type)}. Give both one type.`,
      );
    }
    const parsers = { value: parseStep, span: parseStep };
    const shaped = readIntegralDistribution(keys, type, { min, max }, parsers, context.place);
    const amounts = keys.multipleOf === undefined ? shaped : readMultiples(keys.multipleOf, shaped, context);
    return amounts && checkSums({ kind: "offset", from, ...amounts }, context, place);
  },
};

export const template: SourceDefinition<typeof TEMPLATE_KEYS> = {
  keys: TEMPLATE_KEYS,
  askedBy: "template",
  suits: (type) => type.kind === "string",
  followsPosition: true,
  isDerived: true,
  read(keys, context) {
    const place = context.place.at("template");
    const parts = Array.from(keys.template!.matchAll(TEMPLATE_TOKEN), ([token, name]) => {
      if (token === "{{" || token === "}}") return token[0];
      if (token === "{" || token === "}") {
        return place.report(
          `A "${token}" stands alone. Write {name} for a column, or ${token}${token} for a brace.`,
        );
      }
      if (name === undefined) return token;
      const input = readInput(name, place, context);
      if (!input || !isNested(input.field.type)) return input;
      return place.report(`"${name}" is a ${input.field.type.kind}. Name a column that holds single values.`);
    });
    return parts.every((part) => part !== undefined) ? { kind: "template", parts } : undefined;
  },
};
