import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export const LOOPBACK = "127.0.0.1";
const START_MILLISECONDS = 300_000;
const POLL_MILLISECONDS = 200;
const KEPT_LOG_LENGTH = 200_000;

export interface ServerProcess {
  pid: number;
  /** The end of all that it has printed. */
  log(): string;
  /** Ends it and its children at once. */
  stop(): Promise<void>;
}

export interface ServerOptions {
  /** Asked again and again until it holds. A rejection counts as "not yet". */
  isReady(log: string): boolean | Promise<boolean>;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

/** Different ports on loopback, on which nothing listens just now. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Starts a server in a process group of its own, which also ends when this process does. */
export async function startServer(
  program: string,
  args: string[],
  { isReady, cwd, env }: ServerOptions,
): Promise<ServerProcess> {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, detached: true });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      log = (log + text).slice(-KEPT_LOG_LENGTH);
    });
  }
  await once(child, "spawn");
  const exited = once(child, "exit");
  // Its input closes however this process ends, even by SIGKILL.
  const guard = spawn("sh", ["-c", 'read _; kill -KILL "-$0"', String(child.pid)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  async function stop(): Promise<void> {
    guard.stdin.end();
    await exited;
  }

  const deadline = Date.now() + START_MILLISECONDS;
  const ask = async () => isReady(log);
  while (!(await ask().catch(() => false))) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`${program} did not start:\n${log.slice(-8000)}`);
    }
    await sleep(POLL_MILLISECONDS);
  }
  return { pid: child.pid!, log: () => log, stop };
}
