import type { LeafVector, Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { transformVector } from "../../iceberg/transforms.ts";
import { leafAt } from "../../iceberg/write/metrics.ts";
import { partitionFolderOf, type TupleField } from "../../iceberg/write/partition-tuple.ts";
import type { PartitionKey } from "../partition/group-rows.ts";
import { LONGEST_NAME_BYTES, partitionError } from "../partition/hive.ts";

export function icebergKeysOf(workspace: Workspace, tuple: TupleField[]): PartitionKey[] {
  return tuple.map((field) => {
    const { name, type, transform, source } = field;
    return {
      column: source.route[0]!,
      type,
      valuesOf: (column: Vector): LeafVector =>
        transformVector(workspace, transform, source.type, leafAt(column, source.route)),
      folderOf: (value) => partitionFolderOf(field, value),
      longValueError: () =>
        partitionError(
          name,
          `a value has more than ${LONGEST_NAME_BYTES} bytes. Use truncate or bucket on it.`,
        ),
    };
  });
}
