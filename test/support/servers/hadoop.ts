import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { classPathOf, JVM_OPTIONS } from "../java.ts";
import { ROOT } from "../paths.ts";
import { run } from "../process.ts";
import { loopbackOptions } from "./loopback.ts";
import { LOOPBACK, startServer } from "./process.ts";

const ARTIFACTS = [
  "org.apache.hadoop:hadoop-minicluster:3.5.0",
  "org.apache.hadoop:hadoop-streaming:3.4.2",
  "org.mockito:mockito-core:4.11.0",
  "org.junit.jupiter:junit-jupiter-api:5.13.4",
];
const READY = /^ready (\d+) (\d+)$/m;
const OPEN_PACKAGES = ["java.lang", "java.io", "java.util"].map(
  (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
);

const LOG_SETTINGS = `log4j.rootLogger=WARN,console
log4j.logger.org.apache.hadoop.mapreduce.Job=INFO
log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.SimpleLayout
`;

/** The main class of each subcommand that lakeproof uses. Hadoop's own scripts are not on Maven Central. */
const CHOOSE_MAIN = `case $1 in
  fs) main=org.apache.hadoop.fs.FsShell ;;
  job) main=org.apache.hadoop.mapred.JobClient ;;
  streaming) main=org.apache.hadoop.streaming.HadoopStreaming ;;
esac`;

export interface HadoopOptions {
  yarn?: boolean;
  /** More of Hadoop's settings, such as `dfs.ls.limit`. With `dfs.nameservices`, `nn1` is active and `nn2` stands by. */
  settings?: Record<string, string>;
  /** Where the folder for its data is made. */
  parent?: string;
  /** Leaves Java its optimising compiler, as a benchmark must. */
  fullSpeed?: boolean;
}

export interface Hadoop {
  /** `hdfs://127.0.0.1:PORT` */
  address: string;
  /** `webhdfs://127.0.0.1:PORT` */
  webAddress: string;
  /** What a client needs in its environment. The home has `bin/hadoop` and `bin/mapred`. */
  env: { HADOOP_HOME: string; HADOOP_CONF_DIR: string };
  classPath: string;
  /** Runs Java's own client, as `hadoop fs` does, and gives its standard output. */
  fs(...args: string[]): Promise<string>;
  /** Runs another of Hadoop's main classes. */
  tool(main: string, ...args: string[]): Promise<string>;
  log(): string;
  stop(): Promise<void>;
}

/** YARN's memory checks and container sizes stay at their defaults. */
function yarnSettings(classPath: string, javaOptions: string): Record<string, string> {
  return {
    "mapreduce.framework.name": "yarn",
    "mapreduce.application.classpath": classPath,
    "mapreduce.shuffle.port": "0",
    "mapreduce.client.completion.pollinterval": "200",
    "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": "200",
    "yarn.app.mapreduce.am.admin-command-opts": javaOptions,
    "mapreduce.admin.map.child.java.opts": javaOptions,
    "yarn.nodemanager.aux-services": "mapreduce_shuffle",
    "yarn.nodemanager.aux-services.mapreduce_shuffle.class": "org.apache.hadoop.mapred.ShuffleHandler",
    "yarn.nodemanager.disk-health-checker.enable": "false",
    "yarn.minicluster.yarn.nodemanager.resource.memory-mb": "8192",
    // Or else the mini cluster switches the memory checks off.
    "yarn.minicluster.control-resource-monitoring": "true",
    // A short task would end between two looks.
    "yarn.nodemanager.container-monitor.interval-ms": "250",
    "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": "200",
    "yarn.resourcemanager.bind-host": LOOPBACK,
    "yarn.nodemanager.bind-host": LOOPBACK,
  };
}

async function javaHome(): Promise<string> {
  const properties = await run("sh", ["-c", "java -XshowSettings:properties -version 2>&1"]);
  return /java\.home = (.*)/.exec(properties)![1]!;
}

/** HDFS with one NameNode and one DataNode, and YARN on request. */
export async function startHadoop(choices: HadoopOptions = {}): Promise<Hadoop> {
  const { yarn = false, settings, parent = tmpdir(), fullSpeed } = choices;
  const jars = await classPathOf(ARTIFACTS);
  const options = [...(fullSpeed ? [] : JVM_OPTIONS), ...(await loopbackOptions()), ...OPEN_PACKAGES];
  const home = mkdtempSync(join(parent, "lakeproof-hadoop-"));
  const env = { HADOOP_HOME: home, HADOOP_CONF_DIR: join(home, "etc/hadoop") };
  const classPath = [env.HADOOP_CONF_DIR, jars].join(delimiter);
  for (const folder of [env.HADOOP_CONF_DIR, join(home, "bin")]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(env.HADOOP_CONF_DIR, "log4j.properties"), LOG_SETTINGS);
  for (const name of ["hadoop", "mapred"]) {
    const script = `#!/bin/sh\n${CHOOSE_MAIN}\nshift\nexec java ${options.join(" ")} -cp '${classPath}' $main "$@"\n`;
    writeFileSync(join(home, "bin", name), script, { mode: 0o755 });
  }

  const all = Object.entries({ ...(yarn && yarnSettings(classPath, options.join(" "))), ...settings });
  const launcher = [join(ROOT, "test/support/servers/hadoop.java"), home, yarn ? "yarn" : "hdfs"];
  const server = await startServer(
    "java",
    [...options, "-Xmx1g", "-cp", classPath, ...launcher, ...all.map((setting) => setting.join("="))],
    { cwd: home, env: { ...env, JAVA_HOME: await javaHome() }, isReady: (log) => READY.test(log) },
  );
  const [, port, webPort] = READY.exec(server.log())!;
  return {
    address: `hdfs://${LOOPBACK}:${port}`,
    webAddress: `webhdfs://${LOOPBACK}:${webPort}`,
    env,
    classPath,
    fs: (...args) => run(join(home, "bin/hadoop"), ["fs", ...args]),
    tool: (main, ...args) => run("java", [...options, "-cp", classPath, main, ...args]),
    log: server.log,
    async stop() {
      await server.stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
