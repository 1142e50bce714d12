import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { CLI, ROOT } from "../../test/support/paths.ts";
import { run } from "../../test/support/process.ts";
import { type Hadoop, startHadoop } from "../../test/support/servers/hadoop.ts";
import { type S3Server, startS3 } from "../../test/support/servers/s3.ts";
import { memoryTarget, specOf, speedTarget } from "../contenders.ts";
import { type Case, type Contender, type Suite, THREADS } from "../suite.ts";

// lakeproof makes the file while it uploads it, and the plain clients get it finished. The server shares the
// machine's cores with each, and keeps its data on the RAM disk.

const FILE = "events.parquet";
/** About 500 MB, which keeps a round of both cases under a minute. */
const ROWS = 6 << 20;
const LEAST_SHARE = 0.8;
const MOST_MEGABYTES = 400;
const CURL = ["curl", "--silent", "--show-error", "--fail", "--noproxy", "*"];

function generating(output: string): string[] {
  const flags = ["-n", `${ROWS}`, "--threads", `${THREADS}`, "-o", output];
  return [process.execPath, CLI, "-c", join(ROOT, specOf("events")), ...flags];
}

function runCommand([program, ...args]: string[]): Promise<string> {
  return run(program!, args);
}

interface Server {
  start(folder: string): Promise<void>;
  stop(): Promise<unknown>;
}

function uploadCase(name: string, server: Server, ours: Contender, plain: Contender[]): Case {
  return {
    name,
    async prepare(context) {
      await runCommand(generating(context.input));
      await server.start(context.input);
      // No contender should meet a server that is still warming up.
      await runCommand(ours.command({ ...context, output: "", firstBytes: 0 }));
    },
    finish: server.stop,
    contenders: [ours, ...plain],
    targets: (resultOf) => [
      ...plain.map((client) => speedTarget(resultOf(ours), [resultOf(client)], LEAST_SHARE)),
      memoryTarget(resultOf(ours), MOST_MEGABYTES),
    ],
  };
}

function hdfsCase(): Case {
  let hadoop: Hadoop;
  const server: Server = {
    async start(parent) {
      hadoop = await startHadoop({
        parent,
        fullSpeed: true,
        settings: { "dfs.permissions.enabled": "false" },
      });
    },
    stop: async () => hadoop?.stop(),
  };
  const ours: Contender = { name: "lakeproof", command: () => generating(`${hadoop.webAddress}/ours`) };
  const shell: Contender = {
    name: "hadoop fs -put",
    command: ({ input }) => [
      join(hadoop.env.HADOOP_HOME, "bin/hadoop"),
      "fs",
      "-put",
      "-f",
      join(input, FILE),
      "/plain",
    ],
  };
  const curl: Contender = {
    name: "curl",
    command({ input }) {
      const url = `http://${new URL(hadoop.webAddress).host}/webhdfs/v1/plain?op=CREATE&overwrite=true`;
      return [...CURL, "--location", "--upload-file", join(input, FILE), url];
    },
  };
  return uploadCase("hdfs", server, ours, [shell, curl]);
}

function s3Case(): Case {
  let s3: S3Server;
  const server: Server = {
    async start(parent) {
      s3 = await startS3(parent);
    },
    stop: async () => s3?.stop(),
  };

  function signedCurl(path: string, ...flags: string[]): string[] {
    const { AWS_ENDPOINT_URL_S3, AWS_REGION, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY } = s3.env;
    const signing = [
      "--aws-sigv4",
      `aws:amz:${AWS_REGION}:s3`,
      "--user",
      `${AWS_ACCESS_KEY_ID}:${AWS_SECRET_ACCESS_KEY}`,
    ];
    const unsigned = ["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"];
    return [...CURL, ...signing, ...unsigned, ...flags, `${AWS_ENDPOINT_URL_S3}/${s3.bucket}${path}`];
  }

  /** The server frees space at once only along with a bucket, so each run gets a new one before its timing starts. */
  function inNewBucket(name: string, command: (file: string) => string[]): Contender {
    return {
      name,
      command({ input }) {
        for (const method of ["DELETE", "PUT"]) execFileSync("env", signedCurl("", "--request", method));
        return [
          "env",
          ...Object.entries(s3.env).map((pair) => pair.join("=")),
          ...command(join(input, FILE)),
        ];
      },
    };
  }

  const script = join(ROOT, "bench/rivals/upload-with-sdk.js");
  const ours = inNewBucket("lakeproof", () => generating(`s3://${s3.bucket}/ours`));
  const sdk = inNewBucket("the AWS SDK's Upload", (file) => [
    process.execPath,
    script,
    file,
    s3.bucket,
    FILE,
  ]);
  const curl = inNewBucket("curl, with no checksum", (file) => signedCurl(`/${FILE}`, "--upload-file", file));
  return uploadCase("s3", server, ours, [sdk, curl]);
}

export const cases: Suite = [hdfsCase(), s3Case()];
