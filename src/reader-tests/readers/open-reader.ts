import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism, tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { refuse, systemError } from "../../base/error.ts";
import { option, refuseAny, refuseOption, shellWord } from "../../base/options.ts";
import { suggest } from "../../base/suggest.ts";
import type { ScanRegistries } from "../../scan/reading.ts";
import { JAVA_READERS, READER_NAMES, type TestReaderOptions } from "../types.ts";
import { type Adapter, openAdapters } from "./adapter.ts";
import { ownReader } from "./own-reader.ts";
import type { ReaderCopies } from "./reader.ts";

type JavaReader = (typeof JAVA_READERS)[number];

const JAVA_CLASSES: Record<JavaReader, string> = {
  spark: "ReadSpark",
  "parquet-java": "ReadParquet",
  "orc-java": "ReadOrc",
  "avro-java": "ReadAvro",
  "iceberg-java": "ReadIceberg",
};

/** One thread writes the files and compares the rows, and keeps no more copies of a reader busy. */
const MOST_DEFAULT_COPIES = 4;

/** What Spark's own launcher opens. */
const SPARK_OPENS = `java.lang java.lang.invoke java.lang.reflect java.io java.net java.nio java.util
  java.util.concurrent sun.nio.ch sun.nio.cs sun.security.action sun.util.calendar`;

function shipped(file: string): string {
  return createRequire(import.meta.url).resolve(`#adapters/${file}`);
}

function refuseFolder(python: string): void {
  // A bare name is looked up in PATH, whatever folder has that name.
  const isPath = basename(python) !== python || existsSync(join(python, "pyvenv.cfg"));
  if (!isPath || !existsSync(python) || !statSync(python).isDirectory()) return;
  const interpreter = join(python, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  refuseOption("python", `names a folder. Give the interpreter itself, such as ${interpreter}.`);
}

function pythonAdapter(name: string, python = "python3"): Adapter {
  refuseFolder(python);
  return {
    // -B leaves no compiled files in the package.
    launch: { command: python, args: ["-B", shipped(`read_${name}.py`)] },
    explains: true,
    command: "python reproduce.py",
    advice: `Give ${option("python")} an interpreter that has ${name}${["polars", "pyarrow"].includes(name) ? "" : " and pyarrow"} installed.`,
  };
}

/** Compiles it against the user's jars, once, so that a restart is quick. */
async function javaAdapter(name: JavaReader, options: TestReaderOptions): Promise<Adapter> {
  const { SPARK_HOME, CLASSPATH, JAVA_HOME } = process.env;
  const jars =
    options.classPath ?? (name === "spark" && SPARK_HOME ? join(SPARK_HOME, "jars", "*") : CLASSPATH);
  const advice = `Give ${option("classPath")} the jars of ${name}, such as ${option("classPath", "lib/*")}. It needs a JDK, 17 or later.`;
  if (!jars) refuse(advice, "classPath");
  const tool = (program: string) => (JAVA_HOME ? join(JAVA_HOME, "bin", program) : program);
  const main = JAVA_CLASSES[name];
  const sources = ["Protocol.java", `${main}.java`];
  const classes = mkdtempSync(join(tmpdir(), "lakeproof-adapter-"));
  const release = () => rmSync(classes, { recursive: true, force: true });
  try {
    const args = [
      "-J-XX:TieredStopAtLevel=1",
      "-proc:none",
      "-nowarn",
      "-Xmaxerrs",
      "1",
      "-d",
      classes,
      "-cp",
      jars,
    ];
    await promisify(execFile)(tool("javac"), [...args, ...sources.map(shipped)], { signal: options.signal });
  } catch (error) {
    release();
    options.signal?.throwIfAborted();
    const { stderr, message } = error as Error & { stderr?: string };
    throw systemError(`The adapter did not compile.\n${stderr?.trim() || message}\n${advice}`);
  }
  const opens = name === "spark" ? SPARK_OPENS.split(/\s+/) : [];
  const flags = opens.map((opened) => `--add-opens=java.base/${opened}=ALL-UNNAMED`);
  const absolute = jars.split(delimiter).map((entry) => resolve(entry));
  const classPath = `-cp ${shellWord([".", ...absolute].join(delimiter))}`;
  return {
    launch: {
      command: tool("java"),
      args: [...flags, `-Djava.io.tmpdir=${classes}`, "-cp", `${classes}${delimiter}${jars}`, main],
    },
    command: `javac ${classPath} *.java\njava ${[...flags, classPath].join(" ")} ${main} < request.json`,
    files: Object.fromEntries(sources.map((source) => [source, readFileSync(shipped(source), "utf8")])),
    advice,
    release,
  };
}

export async function openTestedReader(
  registries: ScanRegistries,
  options: TestReaderOptions,
): Promise<ReaderCopies> {
  const { reader, command } = options;
  if (command !== undefined) {
    refuseAny(["reader", "python", "classPath"], options, `${option("command")} starts the reader`);
    if (command.trim() === "")
      refuseOption("command", "is empty. Give the command that starts your adapter.");
    // The command may name its files from the current folder, so the request must name the input in full.
    const again = `sed "s|\\"path\\":\\"|&$PWD/|" request.json | (\n  cd ${shellWord(process.cwd())} || exit\n  ${command}\n)`;
    const adapter = { launch: { command }, command: again };
    // Two copies of an unknown program may get in each other's way.
    return openAdapters(adapter, options.threads ?? 1, options);
  }
  if (reader === undefined) {
    refuse(`Give ${option("reader")} (${READER_NAMES.join(", ")}), or ${option("command")}.`, "reader");
  }
  if (!READER_NAMES.includes(reader))
    refuse(`There is no reader ${JSON.stringify(reader)}. ${suggest(reader, [...READER_NAMES])}`, "reader");
  if (reader === "lakeproof") {
    refuseAny(["python", "classPath", "timeout", "threads"], options, "lakeproof reads in this process");
    const own = ownReader(registries, options.signal);
    return { readers: [own], close: own.close };
  }
  const copies = options.threads ?? Math.min(availableParallelism(), MOST_DEFAULT_COPIES);
  if (JAVA_READERS.includes(reader as JavaReader)) {
    refuseAny(["python"], options, `${reader} runs on Java`);
    return openAdapters(await javaAdapter(reader as JavaReader, options), copies, options);
  }
  refuseAny(["classPath"], options, `${reader} runs on Python`);
  return openAdapters(pythonAdapter(reader, options.python), copies, options);
}
