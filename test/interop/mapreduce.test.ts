import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ListObjectsV2Command } from "@aws-sdk/client-s3";
import { afterAll, beforeAll, expect, vi } from "vitest";
import { test } from "../cli/sandbox.ts";
import { ROOT } from "../support/paths.ts";
import { startHadoop } from "../support/servers/hadoop.ts";
import { startKafka } from "../support/servers/kafka.ts";
import { startS3 } from "../support/servers/s3.ts";

let hadoop;

function useEnvironment(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

beforeAll(async () => {
  hadoop = await startHadoop({ yarn: true });
  useEnvironment(hadoop.env);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await hadoop?.stop();
});

const job = (flags: string) => ["mapreduce", "-c", "spec.json", ...flags.split(" ")];

/** A Node for the workers. Under it, the first attempt of one mapper is killed at work, and of another just after. */
function doomedNode(sandbox): string {
  const script = `#!/bin/sh
case $mapreduce_task_attempt_id in
  *_m_000000_0)
    mkfifo progress; exec 3<&0
    "${process.execPath}" "$@" <&3 2>progress & read started <progress
    kill -KILL $!; exit 137 ;;
  *_m_000001_0) "${process.execPath}" "$@"; kill -KILL $$ ;;
esac
exec "${process.execPath}" "$@"
`;
  writeFileSync(sandbox.path("doomed-node"), script, { mode: 0o755 });
  return sandbox.path("doomed-node");
}

test("killed mappers are repeated, and the files are those of a local run", async ({ sandbox }) => {
  await sandbox.succeeds("-o hdfs:///files --files 3 -s 1");
  const { stderr } = await sandbox.runs(...job(`-o /files --compression zstd --node ${doomedNode(sandbox)}`));
  expect(stderr).toMatch(/Running job: job_\d+/);
  expect(stderr).toContain("Failed map tasks=2");
  expect(stderr).toMatch(/lakeproof\s+Bytes=\d+\s+Rows=100000/);

  await sandbox.succeeds("--files 2 --compression zstd");
  await hadoop.fs("-get", "/files", sandbox.path("fetched"));
  expect(sandbox.digests("fetched")).toEqual(sandbox.digests("output"));
  expect(sandbox.entries("fetched")).toEqual(sandbox.entries("output"));
  await sandbox.runs("verify", "-c", "spec.json", "hdfs:///files/events");
});

test("the original's flags run a control file from HDFS, on a Node that is sent along", async ({
  sandbox,
}) => {
  const control = ["call-records.json", "call-records-cells.txt"].map((name) => join(ROOT, "examples", name));
  await hadoop.fs("-mkdir", "/control");
  await hadoop.fs("-put", ...control, "/control");
  const flags =
    "-count 1001 -mappers 2 -jsonCfg /control/call-records.json -sink hdfs -output /calls --ship-node";
  await sandbox.runs("mapreduce", ...flags.split(" "));

  await hadoop.fs("-get", "/calls", sandbox.path("fetched"));
  expect(sandbox.entries("fetched")).toEqual(["_SUCCESS", "part-m-00000", "part-m-00001"]);
  const parts = ["part-m-00000", "part-m-00001"].map((name) =>
    readFileSync(sandbox.path(`fetched/${name}`), "utf8"),
  );
  const local = await sandbox.runs("-c", control[0], "-n", "1001", "-o", "-");
  expect(parts.join("")).toBe(local.stdout.toString());
});

test("an Iceberg table on S3 is committed once, and the key is in no log or setting", async ({
  sandbox,
  onTestFinished,
}) => {
  const s3 = await startS3();
  onTestFinished(() => s3.stop());
  useEnvironment(s3.env);
  const spec = join(ROOT, "examples/evolved-orders.json");
  const output = `s3://${s3.bucket}/lake`;
  const { stderr } = await sandbox.runs(
    "mapreduce",
    "-c",
    spec,
    "-f",
    "iceberg",
    "-o",
    output,
    "--node",
    process.execPath,
  );

  const table = /of (s3:\S+)/.exec(stderr)[1];
  await sandbox.runs("verify", "-c", spec, table);
  const { Contents } = await s3.client.send(new ListObjectsV2Command({ Bucket: s3.bucket }));
  expect(Contents.filter(({ Key }) => Key.endsWith(".metadata.json"))).toHaveLength(1);
  const settings = await hadoop.fs("-cat", "/tmp/hadoop-yarn/staging/history/done_intermediate/*/*_conf.xml");
  expect(settings).toContain("stream.map.streamprocessor");
  expect(stderr + settings + hadoop.log()).not.toContain(s3.env.AWS_SECRET_ACCESS_KEY);
});

test("a topic gets each row once, or the job fails", async ({ sandbox, onTestFinished }) => {
  const kafka = await startKafka();
  onTestFinished(() => kafka.stop());
  const topic = (name: string) => `kafka://${kafka.broker}/${name}`;
  await sandbox.runs(
    ...job(`-o ${topic("whole")} --key id --node ${process.execPath} -Dkafka.output.compression.codec=1`),
  );
  await sandbox.runs("verify", "-c", "spec.json", topic("whole"));
  await sandbox.refuses(
    job(`-o ${topic("broken")} --mappers 1 --node ${doomedNode(sandbox)}`),
    /The job job_\w+ failed/,
  );
});

test("a job that is stopped is killed, and the earlier output stays", async ({ sandbox }) => {
  await sandbox.succeeds("-o hdfs:///kept --files 2");
  const { child, ended } = sandbox.start(job(`-o /kept -n 100_000_000_000 --node ${process.execPath}`));
  for (let log = ""; !log.includes("Running job"); ) log += await once(child.stderr, "data");
  child.kill("SIGTERM");
  const { status, stderr } = await ended;
  expect([status, stderr.split("\n").at(-2)]).toEqual([2, "error: Stopped by SIGTERM."]);
  const list = await hadoop.tool(
    "org.apache.hadoop.yarn.client.cli.ApplicationCLI",
    "application",
    "-list",
    "-appStates",
    "KILLED",
  );
  expect(list).toContain(/job(_\d+_\d+)/.exec(stderr)[1]);
  await sandbox.runs("verify", "-c", "spec.json", "hdfs:///kept/events");
});
