import { expect } from "vitest";
import { test } from "../cli/sandbox.ts";

const BASE = ["mapreduce", "-c", "spec.json", "--dry-run"];
const TO_HDFS = [...BASE, "-o", "hdfs:///data"];
const TO_KAFKA = [...BASE, "-o", "kafka://127.0.0.1:9092/events"];

async function commandOf(sandbox, args, env = {}) {
  const { status, stdout, stderr } = await sandbox.start(args, { env: { HADOOP_HOME: "", ...env } }).ended;
  expect(status, stderr).toBe(0);
  return stdout.toString();
}

test("a dry run prints a map-only Streaming command, with the generic options first", async ({ sandbox }) => {
  const command = await commandOf(sandbox, [
    ...TO_HDFS,
    "-D",
    "mapreduce.job.queuename=it's night",
    "-Da=b=c",
  ]);
  expect(command).toMatch(
    /^mapred streaming (-D .*)+ -archives '\S+#lakeproof' -inputformat \S+NLineInputFormat /,
  );
  expect(command).toContain("-D mapreduce.job.reduces=0 ");
  expect(command).toContain(`-D 'mapreduce.job.queuename=it'\\''s night' -D a=b=c `);
  expect(command).toMatch(
    /-mapper 'node --disable-wasm-trap-handler \S+pages=8192 lakeproof\/dist\/cli.cjs mapper'\n$/,
  );
  expect(sandbox.entries(".")).toEqual(["spec.json"]);
});

test("the original's flags are taken", async ({ sandbox }) => {
  const flags =
    "-count 10 -mappers 3 -jsonCfg spec.json -sink kafka -output kafka://127.0.0.1:9092/calls --dry-run";
  const command = await commandOf(sandbox, [
    "mapreduce",
    ...flags.split(" "),
    "-Dkafka.output.compression.codec=2",
  ]);
  expect(command).toContain("-D mapreduce.map.speculative=false -D mapreduce.map.maxattempts=1 ");
  expect(command).not.toContain("kafka.output");
  expect((await sandbox.runs("mapreduce", "-help")).stdout.toString()).toContain("--ship-node");
});

test("no credential is among the job's settings", async ({ sandbox }) => {
  const env = { AWS_SECRET_ACCESS_KEY: "hidden-1", LAKEPROOF_HDFS_TOKEN: "hidden-2" };
  expect(await commandOf(sandbox, [...BASE, "-o", "s3://lake/data"], env)).not.toContain("hidden");
});

test.for([
  [BASE, /Say where to write/],
  [[...BASE, "-o", "-"], /cannot write to standard output/],
  [[...TO_HDFS, "--mappers", "0"], /--mappers must be a whole number from 1/],
  [[...TO_HDFS, "-sink", "KAFKA"], /-sink KAFKA does not fit/],
  [[...TO_HDFS, "-D", "mapreduce.job.reduces=2"], /mapreduce.job.reduces must stay 0/],
  [[...TO_HDFS, "-D", "fs.s3a.secret.key=x"], /fs.s3a.secret.key would put a secret/],
  [[...TO_HDFS, "-D", "fs.s3n.awsSecretAccessKey=x"], /awsSecretAccessKey would put a secret/],
  [[...TO_HDFS, "-D", "mapreduce.map.env=A=b,LAKEPROOF_HDFS_TOKEN=x"], /map.env would put a secret/],
  [[...TO_HDFS, "-D", "kafka.output.acks=all"], /are for a kafka:\/\/ output/],
  [[...TO_HDFS, "--key", "id"], /--key cannot take effect, since the output is no kafka/],
  [[...TO_HDFS, "--node", "/opt/my node"], /Use --ship-node/],
  [[...TO_HDFS, "--node", "node", "--ship-node"], /Leave out --node/],
  [
    [...TO_KAFKA, "-D", "kafka.output.partitioner.class=x"],
    /kafka.output.partitioner.class has no equivalent/,
  ],
  [[...TO_KAFKA, "-D", "mapreduce.map.maxattempts=4"], /must stay 1/],
])("%j is refused", ([args, message], { sandbox }) => sandbox.refuses(args, message));

test("a machine without Hadoop is told so", async ({ sandbox }) => {
  const args = ["mapreduce", "-c", "spec.json", "-o", `file://${sandbox.path("output")}`];
  const { status, stderr } = await sandbox.start(args, { env: { HADOOP_HOME: sandbox.folder } }).ended;
  expect(stderr).toMatch(/cannot be run \(ENOENT\). Put Hadoop's bin folder on the PATH/);
  expect(status).toBe(2);
});
