import { lakeproof, memoryTarget, rival, specOf, speedTarget } from "../contenders.ts";
import type { Case, Contender, Result, Suite, Target } from "../suite.ts";

const MEMORY_MEGABYTES = 500;

const PARQUET = lakeproof(specOf("events"), [], "lakeproof, plain Parquet");

function table(name: string, partitionBy?: string): Contender {
  const flags = partitionBy ? ["--partition-by", partitionBy] : [];
  return lakeproof(specOf("events"), ["-f", "iceberg", ...flags], `lakeproof, ${name}`);
}

function timeTarget(ours: Result, parquet: Result, atMost: number): Target {
  return { name: "time against plain Parquet", value: ours.seconds / parquet.seconds, unit: "x", atMost };
}

function unpartitioned(): Case {
  const ours = table("Iceberg");
  return {
    name: "unpartitioned",
    contenders: [ours, PARQUET],
    targets: (resultOf) => [timeTarget(resultOf(ours), resultOf(PARQUET), 1.2)],
  };
}

function hundredPartitions(): Case {
  const ours = table("100 partitions", "qty");
  const pyiceberg = rival("pyiceberg", "events", "iceberg");
  return {
    name: "partitions",
    contenders: [ours, PARQUET, pyiceberg],
    targets: (resultOf) => [
      timeTarget(resultOf(ours), resultOf(PARQUET), 2),
      speedTarget(resultOf(ours), [resultOf(pyiceberg)], 3),
    ],
  };
}

function manyPartitions(): Case {
  const ours = table("10,000 partitions", "bucket(10000, id)");
  return {
    name: "memory",
    contenders: [ours],
    targets: (resultOf) => [memoryTarget(resultOf(ours), MEMORY_MEGABYTES)],
  };
}

export const cases: Suite = [unpartitioned(), hundredPartitions(), manyPartitions()];
