import { writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { runJava } from "../java.ts";
import { run } from "../process.ts";
import { cachedFolder } from "../tool-cache.ts";
import { LOOPBACK } from "./process.ts";

const PATCHER = {
  source: "test/support/servers/loopback.java",
  dependencies: ["org.javassist:javassist:3.30.2-GA"],
};

/**
 * Options that keep a JVM on loopback. Some servers bind every address, or that of the machine's name, and have no
 * setting for it. No other name resolves.
 */
export async function loopbackOptions(): Promise<string[]> {
  const hosts = `${LOOPBACK} localhost ${hostname()}\n`;
  const folder = await cachedFolder("loopback", hosts + (await run("java", ["--version"])), (empty) => {
    writeFileSync(join(empty, "hosts"), hosts);
    return runJava(PATCHER, [join(empty, "classes")]);
  });
  return [
    `--patch-module=java.base=${join(folder, "classes")}`,
    `-Djdk.net.hosts.file=${join(folder, "hosts")}`,
    "-Djava.net.preferIPv4Stack=true",
  ];
}
