import { suggest } from "../../base/suggest.ts";
import type { Column } from "../dataset.ts";
import { type Declaration, walkDeclarations } from "../declaration.ts";
import { boundsOf, dependenciesOf, factsOf, innerColumns, inputsOf } from "../facts.ts";
import type { Checked } from "../keys.ts";
import type { Place } from "../problems.ts";
import { casesOf, type Demand, type Rules } from "./cases.ts";
import type { EDGE_KEYS } from "./keys.ts";
import { type ChosenCase, schedule } from "./schedule.ts";

const DEFAULT_RATIO = 0.1;
const LEAST_RATIO = 1e-5;
type EdgeKey = Checked<typeof EDGE_KEYS>["edges"];

/** One "edges" key, or the flag. It holds for everything inside that has none of its own. */
interface Request {
  cases?: string[];
  ratio: number;
  place: Place;
  /** The names of the cases that suit the fields under it. */
  offered: Set<string>;
  outer?: Request;
}

interface EdgeTable {
  columns: Column[];
  defaultNullRatio: number;
}

function rulesOf(declarations: Map<Column, Declaration>, tables: EdgeTable[]): Rules {
  const columns = [...declarations.keys()];
  const inputsWhere = (isWanted: (column: Column) => boolean): Set<Column> =>
    new Set(columns.filter(isWanted).flatMap(({ values }) => inputsOf(values)));
  const inputs = new Set(columns.flatMap(dependenciesOf));
  const keys = inputsWhere((column) => declarations.get(column)!.keys.references !== undefined);
  const origins = inputsWhere(({ values }) => values.kind === "offset" || values.kind === "formula");
  const withoutNulls = new Set(
    tables.flatMap((table) => (table.defaultNullRatio === 0 ? table.columns : [])),
  );
  const isLeftAlone = (column: Column): boolean => {
    const { edges } = factsOf(column.values);
    const isFormed = edges === "onRequest" && !declarations.get(column)!.keys.edges;
    return edges === "never" || isFormed || keys.has(column) || column.nullRatio === 1;
  };
  return {
    declarationOf: (column) => declarations.get(column)!,
    isLeftAlone,
    allowsNull(column) {
      if (!column.field.nullable || isLeftAlone(column) || inputs.has(column) || column.presence)
        return false;
      const { nullRatio, edges } = declarations.get(column)!.keys;
      return (
        edges !== false && (column.nullRatio > 0 || (nullRatio === undefined && !withoutNulls.has(column)))
      );
    },
    provenBounds: (column) => (origins.has(column) ? boundsOf(column.values, 0n) : undefined),
  };
}

/** What a list, map or struct must do for a field inside it to show, or `undefined` if it cannot. */
function opening(column: Column, inner: Column): Demand | undefined {
  const { values } = column;
  if (values.kind !== "list" && values.kind !== "map") return { column };
  const length = Math.max(1, values.length.min);
  // Beside other keys, an edge value could be there twice.
  const most =
    values.kind === "map" && inner === values.key ? Math.min(1, values.length.max) : values.length.max;
  return length <= most ? { column, length } : undefined;
}

/** Reports a request, or a name in it, that took no effect. */
function reportUnused({ cases = [], place, offered }: Request): void {
  if (offered.size === 0) {
    place.report(
      "Edge values cannot take effect here: sets, sequences, pools, offsets, keys and columns that are unique or of a set cardinality keep their values. Leave out edges.",
    );
    return;
  }
  for (const name of cases) {
    if (offered.has(name)) continue;
    place.report(`No edge case "${name}" suits the type and range. ${suggest(name, [...offered])}`);
  }
}

/** Chooses each column's edge cases and pins them on it. `topKey` is the spec's own "edges", or the flag. */
export function planEdges(
  declarations: Map<Column, Declaration>,
  tables: EdgeTable[],
  topKey: EdgeKey,
  topPlace: Place,
): void {
  const rules = rulesOf(declarations, tables);
  const requests: Request[] = [];

  /** The request that holds where `key` stands, if any does. */
  function requestAt(key: EdgeKey, place: Place, outer?: Request): Request | undefined {
    if (key === undefined) return outer;
    if (key === false) return undefined;
    const choice = Array.isArray(key) ? { cases: key } : key;
    const { cases, ratio = outer?.ratio ?? DEFAULT_RATIO } = choice === true ? {} : choice;
    if (ratio < LEAST_RATIO) return place.at("ratio").report(`"ratio" must be at least ${LEAST_RATIO}.`);
    const request = { cases, ratio, place, offered: new Set<string>(), outer };
    requests.push(request);
    return request;
  }

  /** Notes the requests of fields that no case can reach, so that they are reported. */
  function passOver(unreached: Declaration[]): void {
    for (const { keys, place } of walkDeclarations(unreached)) requestAt(keys.edges, place.at("edges"));
  }

  function* choose(column: Column, outer: Request | undefined, path: Demand[]): Generator<ChosenCase> {
    const { keys, place, children } = rules.declarationOf(column);
    const request = requestAt(keys.edges, place.at("edges"), outer);
    if (rules.isLeftAlone(column)) return passOver(children);
    if (request) {
      for (const edgeCase of casesOf(column, rules)) {
        for (let each: Request | undefined = request; each; each = each.outer)
          each.offered.add(edgeCase.name);
        if (request.cases?.includes(edgeCase.name) === false) continue;
        yield { ...edgeCase, ratio: request.ratio, column, opening: path };
      }
    }
    for (const inner of innerColumns(column.values)) {
      const demand = opening(column, inner);
      if (demand) yield* choose(inner, request, [...path, demand]);
      else passOver([rules.declarationOf(inner)]);
    }
  }

  const topRequest = requestAt(topKey, topPlace);
  for (const column of tables.flatMap(({ columns }) => columns)) {
    const cases = [...choose(column, topRequest, [])];
    if (cases.length > 0) schedule(column, cases);
  }
  for (const request of requests) reportUnused(request);
}
