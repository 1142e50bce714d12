import type { Address } from "../../batch/arena.ts";
import { vectorOfLiterals } from "../../batch/literals.ts";
import { selectionOf, take } from "../../batch/select.ts";
import { ALL_VALID, type FixedVector, fixedVector, sequence, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { INT64, STRING } from "../../schema/types.ts";
import { OPERATIONS } from "../../spec/changes/changes.ts";
import { partsOfRecord } from "../../spec/changes/debezium.ts";
import type { ChangingTable } from "../../spec/changes/views.ts";
import type { Column, Values } from "../../spec/dataset.ts";
import { enclose } from "../../text/cells.ts";
import { canonicalCell, textsOf } from "../../text/leaf-cell.ts";
import { pickEntries } from "../sources/set.ts";
import { toConnectValues } from "./connect-values.ts";
import type { ChangeModel, Events, RowVersions } from "./model.ts";
import { compileVersions } from "./versions.ts";

type ReadEvents = (events: Events) => Vector;

/** The operations whose events have each image of the row. */
const IMAGES = { before: ["u", "d"], after: ["r", "c", "u"] };

function structOf(fields: Vector[], length: number): Vector {
  return { kind: "struct", length, validity: ALL_VALID, fields };
}

function compileRow(
  workspace: Workspace,
  table: ChangingTable,
  record: Column,
): (rows: RowVersions) => Vector {
  const { columns, fields } = partsOfRecord(record);
  const readers = columns.map((column) => compileVersions(workspace, table, column));
  return (rows) =>
    structOf(
      readers.map((read, index) =>
        toConnectValues(workspace, columns[index]!.field, fields[index]!, read(rows)),
      ),
      rows.count,
    );
}

/** Makes rows only for the events that have this image. */
function compileImage(
  workspace: Workspace,
  table: ChangingTable,
  model: ChangeModel,
  column: Column,
): ReadEvents {
  const { kernels, scratch, constants } = workspace;
  const image = column.field.name as keyof typeof IMAGES;
  const flags = Uint8Array.from(OPERATIONS, (letter) => Number(IMAGES[image].includes(letter)));
  const flagTable = workspace.copyIn(flags, constants).address;
  const read = compileRow(workspace, table, column);
  return (events) => {
    const { count } = events;
    const validity = scratch.allocate(count);
    kernels.gatherFixed(flagTable, 1, events.operations, count, validity);
    const selected = selectionOf(workspace, validity, count);
    // The null slots need a row to refer to.
    const chosen = selected.count > 0 ? selected : { indices: workspace.filled(4, 0), count: 1 };
    const pick = (values: Address) => take(workspace, fixedVector(values, 8, count), chosen).values;
    const rows = read(
      image === "before"
        ? model.before({ count: chosen.count, sequences: pick(events.sequences) })
        : { count: chosen.count, rows: pick(events.rows), versions: pick(events.versions) },
    );
    if (selected.count === count) return rows;
    const indices = scratch.allocate(count * 4);
    kernels.spreadFixed(sequence(workspace, 1, chosen.count), 4, validity, count, indices);
    return take(workspace, rows, { indices, count }, validity);
  };
}

function timesIn(workspace: Workspace, model: ChangeModel, name: string, events: Events): FixedVector {
  const { count } = events;
  const times = model.timesOf(events);
  if (name === "ts_ms") workspace.kernels.floorDivideLongs(times, count, 1000n, times);
  if (name === "ts_ns") workspace.kernels.multiplyAdd64(times, count, 1000n, 0n, times);
  return fixedVector(times, 8, count);
}

/** One of the texts that a column's `values` list. */
function compileChoice(
  workspace: Workspace,
  { values }: Column,
  choose: (events: Events) => Address,
): ReadEvents {
  const texts = vectorOfLiterals(
    workspace,
    STRING,
    (values as Values & { kind: "set" }).values,
    workspace.constants,
  );
  return (events) => pickEntries(workspace, texts, choose(events), events.count, ALL_VALID);
}

/** A column of Debezium's envelope, a field of its source, or a message's key. Each event is a transaction of its own. */
export function compileEnvelopeColumn(
  workspace: Workspace,
  table: ChangingTable,
  model: ChangeModel,
  column: Column,
): ReadEvents {
  const { name, type } = column.field;
  switch (name) {
    case "before":
    case "after":
      return compileImage(workspace, table, model, column);
    case "key":
      return compileRow(workspace, table, column);
    case "source": {
      const readers = partsOfRecord(column).columns.map((each) =>
        compileEnvelopeColumn(workspace, table, model, each),
      );
      return (events) =>
        structOf(
          readers.map((read) => read(events)),
          events.count,
        );
    }
    case "transaction":
    case "xmin": {
      const absent = vectorOfLiterals(workspace, type, [null], workspace.constants);
      return ({ count }) => take(workspace, absent, { indices: workspace.filled(count * 4, 0), count });
    }
    case "op":
      return compileChoice(workspace, column, ({ operations }) => operations);
    case "ts_ms":
    case "ts_us":
    case "ts_ns":
      return (events) => timesIn(workspace, model, name, events);
    case "txId":
    case "lsn":
      return ({ sequences, count }) => fixedVector(sequences, 8, count);
    case "sequence":
      return ({ sequences, count }) => {
        const digits = canonicalCell(workspace, INT64, fixedVector(sequences, 8, count));
        return textsOf(workspace, enclose(digits, '[null,"', '"]'), count);
      };
    case "snapshot":
      return compileChoice(workspace, column, ({ sequences, count }) => {
        const marks = workspace.scratch.allocate(count * 4);
        workspace.kernels.markSnapshots(sequences, count, BigInt(table.changes.timeline.initialRows), marks);
        return marks;
      });
    default:
      return compileChoice(workspace, column, ({ count }) => workspace.filled(count * 4, 0));
  }
}
