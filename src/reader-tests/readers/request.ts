import { formatLiteral } from "../../schema/literal-format.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type DataType, DOUBLE, type Field, type Literal } from "../../schema/types.ts";
import { type Condition, fieldsAt, ID_COLUMN, VALUE_COLUMN, whereOf } from "../cases/condition.ts";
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

/** The places of a query's columns among a sample's. */
export function placesOf({ columns = ["value", "id"] }: Query): number[] {
  return columns.map((column) => (column === "value" ? VALUE_COLUMN : ID_COLUMN));
}

export function requestOf(format: TestedFormat, { path, fields }: WrittenSample, query: Query): Request {
  const { columns, condition } = query;
  return {
    format,
    path,
    columns: columns ? placesOf(query).map((place) => fields[place]!.name) : null,
    filter: condition ? filterOf(condition, fields) : null,
    where: condition ? whereOf(condition, fields) : null,
  };
}
