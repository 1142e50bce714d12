import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { classPathOf, JVM_OPTIONS } from "../java.ts";
import { ROOT } from "../paths.ts";
import { loopbackOptions } from "./loopback.ts";
import { freePorts, LOOPBACK, startServer } from "./process.ts";

export const PINOT_VERSION = "0.11.0";
const PARTS = ["controller", "broker", "server", "yammer", "parquet", "avro", "json", "kafka-2.0"];
/**
 * What Pinot's Parquet reader stands on. Its own parquet-java fails on the footer of a file with a UUID, a FLOAT16
 * or a shape, so it gets a current one, as later releases of Pinot have.
 */
export const PARQUET_ARTIFACTS = [
  "org.apache.parquet:parquet-hadoop:1.18.2",
  "org.apache.hadoop:hadoop-client-api:3.4.1",
  "org.apache.hadoop:hadoop-client-runtime:3.4.1",
];

const OPEN_PACKAGES = [
  "java.nio",
  "sun.nio.ch",
  "java.lang",
  "java.util",
  "java.lang.reflect",
  "jdk.internal.misc",
];

export interface Pinot {
  /** `http://127.0.0.1:PORT` */
  controller: string;
  broker: string;
  pid: number;
  log(): string;
  stop(): Promise<void>;
}

function listener(prefix: string, port: number): Record<string, string | number> {
  const protocols = `${prefix}.access.protocols`;
  return { [protocols]: "http", [`${protocols}.http.host`]: LOOPBACK, [`${protocols}.http.port`]: port };
}

export async function pinotJvmOptions(home: string): Promise<string[]> {
  return [
    ...JVM_OPTIONS,
    ...OPEN_PACKAGES.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
    "-Xmx2g",
    ...(await loopbackOptions()),
    `-Djava.io.tmpdir=${home}`,
    // Pinot prints a TIMESTAMP in its own time zone, which must not change what is read.
    "-Duser.timezone=Asia/Kathmandu",
  ];
}

/** ZooKeeper, a controller, a broker and a server, in one JVM. */
export async function startPinot(): Promise<Pinot> {
  const artifacts = PARTS.map((part) => `org.apache.pinot:pinot-${part}:${PINOT_VERSION}`);
  const jars = [
    await classPathOf(artifacts, {
      pins: `org.apache.pinot:pinot:${PINOT_VERSION}`,
      exclusions: ["org.apache.parquet:*"],
    }),
    await classPathOf(PARQUET_ARTIFACTS),
  ];
  const home = mkdtempSync(join(tmpdir(), "lakeproof-pinot-"));
  const [zooKeeper, controller, broker, admin, queries] = await freePorts(5);
  const settings = {
    "pinot.cluster.name": "lakeproof",
    "pinot.zk.server": `${LOOPBACK}:${zooKeeper}`,
    // Without this, the server aims a socket at an outside address to learn its own, even if its host is given.
    "pinot.set.instance.id.to.hostname": true,
    "controller.host": LOOPBACK,
    "controller.vip.host": LOOPBACK,
    "controller.vip.port": controller!,
    "controller.data.dir": join(home, "controller"),
    ...listener("controller", controller!),
    "pinot.broker.hostname": LOOPBACK,
    ...listener("pinot.broker.client", broker!),
    "pinot.server.netty.host": LOOPBACK,
    "pinot.server.netty.port": queries!,
    "pinot.server.grpc.enable": false,
    "pinot.server.instance.dataDir": join(home, "index"),
    "pinot.server.instance.segmentTarDir": join(home, "tar"),
    // The first that carries nulls from server to broker, and the default since Pinot 1.0.
    "pinot.server.instance.currentDataTableVersion": 4,
    "pinot.server.startup.enableServiceStatusCheck": false,
    ...listener("pinot.server.adminapi", admin!),
  };
  const server = await startServer(
    "java",
    [
      // The server's port for queries has no setting for its address, and native sockets would bind every one.
      "-Dio.netty.transport.noNative=true",
      ...(await pinotJvmOptions(home)),
      "-Dzookeeper.forceSync=no",
      ...["-cp", jars.join(delimiter), join(ROOT, "test/support/servers/pinot.java"), String(zooKeeper)],
      ...Object.entries(settings).map((setting) => setting.join("=")),
    ],
    { cwd: home, isReady: (log) => log.includes("Pinot is ready") },
  );
  return {
    controller: `http://${LOOPBACK}:${controller}`,
    broker: `http://${LOOPBACK}:${broker}`,
    pid: server.pid,
    log: server.log,
    async stop() {
      await server.stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
