import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { ListObjectsV2Command } from "@aws-sdk/client-s3";
import { afterAll, beforeAll, expect, vi } from "vitest";
import { accounts } from "../changes/support.ts";
import { test } from "../cli/sandbox.ts";
import { ROOT } from "../support/paths.ts";
import { startHadoop } from "../support/servers/hadoop.ts";
import { startKafka } from "../support/servers/kafka.ts";
import { LOOPBACK } from "../support/servers/process.ts";
import { startS3 } from "../support/servers/s3.ts";

let hadoop;
/** The cluster has no history server, and a client that asks after a job which has just ended turns to one. */
const history = createServer((socket) => socket.destroy());

function useEnvironment(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

beforeAll(async () => {
  await once(history.listen(0, LOOPBACK), "listening");
  const settings = {
    "mapreduce.jobhistory.address": `${LOOPBACK}:${(history.address() as AddressInfo).port}`,
  };
  hadoop = await startHadoop({ yarn: true, settings });
  useEnvironment(hadoop.env);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  history.close();
  await hadoop?.stop();
});

const job = (flags: string) => ["mapreduce", "-c", "spec.json", ...flags.split(" ")];

/** A job that had begun to run kills itself when asked to, so only its final status says KILLED. */
async function killedApplications() {
  const flags = ["application", "-list", "-appStates", "ALL"];
  const listing = await hadoop.tool("org.apache.hadoop.yarn.client.cli.ApplicationCLI", ...flags);
  return listing.match(/^application_.*\sKILLED\s.*/gm)?.join("\n");
}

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
  const { stderr } = await sandbox.runs(
    ...job(`-o /files --compression zstd --counters --node ${doomedNode(sandbox)}`),
  );
  expect(stderr).toMatch(/Running job: job_\d+/);
  expect(stderr).toContain("Failed map tasks=2");
  expect(stderr).toMatch(/lakeproof\s+Bytes=\d+\s+Rows=100000/);

  await sandbox.succeeds("--files 2 --compression zstd");
  await hadoop.fs("-get", "/files", sandbox.path("fetched"));
  expect(sandbox.digests("fetched")).toEqual(sandbox.digests("output"));
  expect(sandbox.entries("fetched")).toEqual(sandbox.entries("output"));
  await sandbox.runs("verify", "-c", "spec.json", "hdfs:///files/events");
});

test("a job writes a feed, and another replaces one of its batches", async ({ sandbox }) => {
  writeFileSync(sandbox.path("spec.json"), JSON.stringify(accounts()));
  await sandbox.runs(...job("-o /feed"));
  await sandbox.runs(...job("-o /feed --batch 3 -s 7"));

  await sandbox.succeeds("--files 2");
  await sandbox.succeeds("--files 2 --batch 3 -s 7");
  await hadoop.fs("-get", "/feed", sandbox.path("fetched"));
  expect(sandbox.digests("fetched")).toEqual(sandbox.digests("output"));
  expect(sandbox.entries("fetched")).toEqual(sandbox.entries("output"));
  await sandbox.runs("verify", "-c", "spec.json", "--batch", "4", "hdfs:///feed");
});

test("the original's flags run a control file from HDFS, on a Node that is sent along", async ({
  sandbox,
}) => {
  const control = ["call-records.json", "call-records-cells.txt"].map((name) => join(ROOT, "examples", name));
  await hadoop.fs("-mkdir", "/control");
  await hadoop.fs("-put", ...control, "/control");
  const flags =
    "-count 1001 -mappers 2 -jsonCfg /control/call-records.json -sink hdfs -output /calls --ship-node";
  const { stderr } = await sandbox.runs("mapreduce", ...flags.split(" "));
  expect(stderr).toContain("100%: 1,001 of 1,001 rows");
  expect(stderr).not.toMatch(/Counters|Rows=/);

  await hadoop.fs("-get", "/calls", sandbox.path("fetched"));
  expect(sandbox.entries("fetched")).toEqual(["_SUCCESS", "part-m-00000", "part-m-00001"]);
  const parts = ["part-m-00000", "part-m-00001"].map((name) =>
    readFileSync(sandbox.path(`fetched/${name}`), "utf8"),
  );
  const local = await sandbox.runs("-c", control[0], "-n", "1001", "-o", "-");
  expect(parts.join("")).toBe(local.stdout.toString());
});

test("an Iceberg table on S3 is committed once, and the key is in no log, setting or archive", async ({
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
  // YARN keeps the unpacked archive in its cache after the job.
  const cached = readdirSync(hadoop.env.HADOOP_HOME, { recursive: true, encoding: "utf8" }).filter((path) =>
    /filecache.*\.tar\/job$/.test(path),
  );
  const shipments = cached.map((path) => readFileSync(join(hadoop.env.HADOOP_HOME, path), "latin1")).join();
  expect(shipments).toContain("AWS_SECRET_ACCESS_KEY");
  expect(shipments + stderr + settings + hadoop.log()).not.toContain(s3.env.AWS_SECRET_ACCESS_KEY);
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
  expect(await killedApplications()).toContain(/job(_\d+_\d+)/.exec(stderr)[1]);
  await sandbox.runs("verify", "-c", "spec.json", "hdfs:///kept/events");
});

test("a job shows its rows as they come, and the next one clears up after its killed submitter", async ({
  sandbox,
}) => {
  mkdirSync(sandbox.path("temporary"));
  const launch = { env: { TMPDIR: sandbox.path("temporary") } };
  const jobFiles = async () =>
    (await hadoop.fs("-ls", "-R", "-C", "/")).split("\n").filter((path) => /lakeproof-job/.test(path));
  const node = `--node ${process.execPath}`;
  // One mapper leaves room in the cluster for the next job.
  const { child, ended } = sandbox.start(
    job(`-o /orphan -n 100_000_000_000 --mappers 1 --compression brotli ${node}`),
    launch,
  );
  for (let log = ""; !/^0%: [1-9][\d,]* of 100,000,000,000 rows/m.test(log); )
    log += await once(child.stderr, "data");
  child.kill("SIGKILL");
  const id = /job(_\d+_\d+)/.exec((await ended).stderr)[1];
  expect(sandbox.files("temporary").filter((name) => !name.startsWith("node-compile-cache"))).toEqual([
    expect.stringMatching(/shards$/),
  ]);
  expect(await jobFiles()).toContainEqual(expect.stringMatching(/archives.*\.tar$/));

  expect((await sandbox.start(job(`-o /next -n 10 --mappers 1 ${node}`), launch).ended).status).toBe(0);
  expect(await jobFiles()).toEqual([]);
  expect(readdirSync(sandbox.path("temporary")).filter((name) => /lakeproof-job/.test(name))).toEqual([]);
  expect(await killedApplications()).toContain(id);
});
