import { runJava } from "../java.ts";
import { run } from "../process.ts";
import { cachedFolder } from "../tool-cache.ts";

const PATCHER = {
  source: "test/support/servers/loopback.java",
  dependencies: ["org.javassist:javassist:3.30.2-GA"],
};

/** Options that keep a JVM's listeners on loopback. Some servers bind every address and have no setting for it. */
export async function loopbackOptions(): Promise<string[]> {
  const patch = await cachedFolder("loopback", await run("java", ["--version"]), (folder) =>
    runJava(PATCHER, [folder]),
  );
  return [`--patch-module=java.base=${patch}`, "-Djava.net.preferIPv4Stack=true"];
}
