import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./paths.ts";
import { type RunOptions, run } from "./process.ts";
import { cachedFolder } from "./tool-cache.ts";

const COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";

// The programs are brief, so the quick compiler and the simple collector cost least.
export const JVM_OPTIONS = [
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

export interface Resolution {
  /** `group:artifact` of what is to be left out at any depth. The artifact may be `*`. */
  exclusions?: string[];
  /** `group:artifact:version` of a POM whose version pins apply. */
  pins?: string;
}

function nameXml(coordinates: string): string {
  const [group, artifact] = coordinates.split(":");
  return `<groupId>${group}</groupId><artifactId>${artifact}</artifactId>`;
}

function dependencyXml(coordinates: string, rest: string): string {
  const [, , version, classifier = ""] = coordinates.split(":");
  return `<dependency>
    ${nameXml(coordinates)}<version>${version}</version><classifier>${classifier}</classifier>${rest}
  </dependency>`;
}

/** A class path with these artifacts and all that they need. The first call fetches them. */
export async function classPathOf(
  dependencies: string[],
  { exclusions = [], pins }: Resolution = {},
): Promise<string> {
  const excluded = `<exclusions>${exclusions.map((name) => `<exclusion>${nameXml(name)}</exclusion>`).join("")}</exclusions>`;
  const pinned = pins ? dependencyXml(pins, "<type>pom</type><scope>import</scope>") : "";
  const pom = `<project>
    <modelVersion>4.0.0</modelVersion>
    <groupId>lakeproof</groupId><artifactId>interop</artifactId><version>0</version>
    <dependencyManagement><dependencies>${pinned}</dependencies></dependencyManagement>
    <dependencies>${dependencies.map((name) => dependencyXml(name, excluded)).join("")}</dependencies>
  </project>`;
  const jars = await cachedFolder("java", pom, (folder) => {
    writeFileSync(join(folder, "pom.xml"), pom);
    const options = ["-DoutputDirectory=.", "-DincludeScope=runtime", "-Dmdep.prependGroupId"];
    // Two runs at once would share a resumable download's temporary file.
    options.push("-Daether.connector.resumeDownloads=false");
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
