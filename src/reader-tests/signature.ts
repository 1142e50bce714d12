import { childrenOf } from "../schema/traverse.ts";
import { typeName } from "../schema/type-syntax.ts";
import { type DataType, isNested } from "../schema/types.ts";
import type { Query } from "./cases/sample.ts";
import type { Trial } from "./shrink.ts";
import type { Failure } from "./verdict.ts";

/** Types of one family share a reader's code. */
export function familyOf(type: DataType): string {
  // A map's keys are never simplified, so they tell nothing.
  if (type.kind === "map") return `map<${familyOf(type.value.type)}>`;
  if (isNested(type)) return `${type.kind}<${childrenOf(type).map((child) => familyOf(child.type))}>`;
  if (type.kind === "int") return type.signed ? "int" : "uint";
  // These have a width or a unit left only if the failure needs it.
  return "unit" in type ? `${type.kind}(${type.unit})` : type.kind === "float" ? typeName(type) : type.kind;
}

/** The words of an error, without paths, numbers and quoted values. Java also quotes the calls that failed. */
export function gistOf(message: string): string {
  return message
    .split("\n")[0]!
    .replace(/\S*[/\\]\S*|"[^"]*"|'[^']*'|\d+/g, (part) => (part.endsWith(')"') ? part : ""));
}

/** A fault that needs a list, a prefix or a combination lies in other code than one that a comparison shows. */
export function queryKindOf({ columns, condition, aggregate, slice }: Query): string {
  if (aggregate || slice) return aggregate ? "aggregated" : "limited";
  if (!condition) return columns ? "projected" : "whole";
  if ("operands" in condition) return "combined";
  return condition.op === "in" || condition.op === "starts with" ? condition.op : "filtered";
}

/** Failures with one signature are shrunk only once. */
export function signatureOf({ sample, query }: Trial, { kind, message }: Failure, symptom: string): string {
  const { format, field, features } = sample;
  const subject = kind === "refusal" && features.length > 0 ? gistOf(message!) : familyOf(field.type);
  return [format, symptom, subject, features.toSorted(), queryKindOf(query)].join(" ");
}
