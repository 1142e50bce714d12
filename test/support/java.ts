import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./paths.ts";
import { type RunOptions, run } from "./process.ts";
import { cachedFolder } from "./tool-cache.ts";

const COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";

// The programs are brief, so the quick compiler and the simple collector cost least.
const JVM_OPTIONS = [
  "-XX:TieredStopAtLevel=1",
  "-XX:+UseSerialGC",
  "-Dfile.encoding=UTF-8",
  "-Dstdout.encoding=UTF-8",
];

export interface JavaProgram {
  /** A single source file, by its path from the project's root. */
  source: string;
  /** Maven coordinates, `group:artifact:version` or `group:artifact:version:classifier`. */
  dependencies?: string[];
}

function dependencyXml(coordinates: string): string {
  const [group, artifact, version, classifier = ""] = coordinates.split(":");
  return `<dependency>
    <groupId>${group}</groupId><artifactId>${artifact}</artifactId>
    <version>${version}</version><classifier>${classifier}</classifier>
  </dependency>`;
}

/** A class path with these artifacts and all that they need. The first call fetches them. */
export async function classPathOf(dependencies: string[]): Promise<string> {
  const pom = `<project>
    <modelVersion>4.0.0</modelVersion>
    <groupId>lakeproof</groupId><artifactId>interop</artifactId><version>0</version>
    <dependencies>${dependencies.map(dependencyXml).join("")}</dependencies>
  </project>`;
  const jars = await cachedFolder("java", pom, (folder) => {
    writeFileSync(join(folder, "pom.xml"), pom);
    const options = ["-DoutputDirectory=.", "-DincludeScope=runtime", "-Dmdep.prependGroupId"];
    return run("mvn", ["--batch-mode", "--quiet", COPY_DEPENDENCIES, ...options], { cwd: folder });
  });
  return join(jars, "*");
}

/** Compiles and runs a program, and gives its standard output. */
export async function runJava(
  { source, dependencies }: JavaProgram,
  args: string[] = [],
  options?: RunOptions,
): Promise<string> {
  const classPath = dependencies ? ["--class-path", await classPathOf(dependencies)] : [];
  return run("java", [...JVM_OPTIONS, ...classPath, join(ROOT, source), ...args], options);
}
