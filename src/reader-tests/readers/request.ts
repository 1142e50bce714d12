import { formatLiteral } from "../../schema/literal-format.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type DataType, DOUBLE, type Field, INT64, type Literal } from "../../schema/types.ts";
import { type Condition, fieldsAt, ID_COLUMN, testsOf, VALUE_COLUMN, whereOf } from "../cases/condition.ts";
import type { Query } from "../cases/sample.ts";
import type { WrittenSample } from "../files/columns.ts";
import type { TestedFormat } from "../types.ts";
import type { Request, RequestFilter, RequestLiteral } from "./reader.ts";

function literalOf(type: DataType, value: Literal): RequestLiteral {
  return {
    type: typeName(type),
    text: formatLiteral(type, value),
    ...(typeof value === "bigint" && { integer: String(value) }),
    ...(typeof value === "number" && { double: formatLiteral(DOUBLE, value) }),
    ...(value instanceof Uint8Array && { hex: Buffer.from(value).toString("hex") }),
  };
}

function filterOf(condition: Condition, fields: Field[]): RequestFilter {
  const { op } = condition;
  if ("operands" in condition)
    return { op, operands: condition.operands.map((each) => filterOf(each, fields)) };
  const path = fieldsAt(fields, condition.path);
  const values = condition.values.map((value) => literalOf(path.at(-1)!.type, value));
  return { op, column: path.map(({ name }) => name), values };
}

/** Of a sample's columns or of a row's cells, those that a query asks for. */
export function project<Item>(items: Item[], { columns = ["value", "id"] }: Query): Item[] {
  return columns.map((column) => items[column === "value" ? VALUE_COLUMN : ID_COLUMN]!);
}

/** The columns of the answer to a query. */
export function resultFields(fields: Field[], query: Query): Field[] {
  if (!query.aggregate) return project(fields, query);
  const type = query.aggregate === "count" ? INT64 : fields[VALUE_COLUMN]!.type;
  return [{ name: "result", type, nullable: true }];
}

/** What an adapter must have said that it supports, to get this query. */
export function operationsOf({ condition, aggregate, columns, slice }: Query): string[] {
  return [
    condition && testsOf(condition).some(({ op }) => op === "starts with") && "starts with",
    aggregate && (columns ? "aggregate" : "count"),
    slice && (slice.offset > 0 ? "offset" : "limit"),
  ].filter((name) => typeof name === "string");
}

export function requestOf(
  format: TestedFormat,
  { path, fields, hasOtherColumns }: WrittenSample,
  query: Query,
): Request {
  const { columns, condition, aggregate, slice } = query;
  const isProjected = columns || (hasOtherColumns && !aggregate);
  return {
    format,
    path,
    columns: isProjected ? project(fields, query).map(({ name }) => name) : null,
    filter: condition ? filterOf(condition, fields) : null,
    where: condition ? whereOf(condition, fields) : null,
    aggregate,
    ...slice,
  };
}
