import { chmodSync, chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../process.ts";
import { freePorts, LOOPBACK, startServer } from "./process.ts";

const PACKAGE = "postgresql=18.6";
const USER = "lakeproof";
const PASSWORD = "lakeproof-local-secret";
const NOBODY = 65534;

export interface PostgresServer {
  port: number;
  /** Holds the server's files, and its Unix socket. */
  folder: string;
  /** What a client needs in its environment beside the address. */
  env: { PGPASSWORD: string };
  /** The path of psql. */
  client: string;
  addressOf(database: string): string;
  /** Runs a script in psql, and gives its rows with `|` between the columns. */
  psql(database: string, script: string): Promise<string>;
  /** Starts to offer TLS, and gives the path of the certificate, which is self-signed and for another host. */
  enableTls(): Promise<string>;
  stop(): Promise<void>;
}

/** Starts a server that asks for a password, with its data in a new folder below `parent` that goes when it stops. */
export async function startPostgres(parent = tmpdir(), settings: string[] = []): Promise<PostgresServer> {
  const folder = mkdtempSync(join(parent, "lakeproof-postgres-"));
  // Its programs work only where they were installed. They refuse to run as root, and another user may not reach
  // the checkout, so they are installed beside the data, from micromamba's own cache.
  const flags = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"];
  await run("micromamba", ["create", ...flags, "--prefix", join(folder, "env"), PACKAGE]);
  const programs = join(folder, "env/bin");
  const isRoot = process.getuid?.() === 0;
  if (isRoot) chownSync(folder, NOBODY, NOBODY);

  function command(name: string, ...args: string[]): [string, string[]] {
    const asNobody = [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"];
    const program = join(programs, name);
    return isRoot ? ["setpriv", [...asNobody, program, ...args]] : [program, args];
  }

  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  writeFileSync(passwordFile, PASSWORD);
  chmodSync(passwordFile, 0o644);
  const access = [`--username=${USER}`, `--pwfile=${passwordFile}`, "--auth=scram-sha-256"];
  await run(...command("initdb", data, ...access, "--encoding=UTF8", "--no-locale", "--no-sync"), {
    cwd: folder,
    env: { TZ: "UTC" },
  });
  const port = (await freePorts(1))[0]!;
  const listening = ["-h", LOOPBACK, "-p", `${port}`, "-k", folder];
  const options = ["fsync=off", ...settings].flatMap((setting) => ["-c", setting]);
  const server = await startServer(...command("postgres", "-D", data, ...listening, ...options), {
    cwd: folder,
    isReady: (log) => log.includes("ready to accept connections"),
  });

  const env = { PGPASSWORD: PASSWORD };
  const client = join(programs, "psql");
  const addressOf = (database: string) => `postgres://${USER}@${LOOPBACK}:${port}/${database}`;
  async function psql(database: string, script: string): Promise<string> {
    const flags = ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"];
    return (await run(client, [...flags, addressOf(database)], { input: script, env })).trimEnd();
  }
  async function enableTls(): Promise<string> {
    const request =
      "req -x509 -nodes -newkey rsa:2048 -subj /CN=other.test -keyout server.key -out server.crt";
    await run(...command("openssl", ...request.split(" ")), { cwd: data });
    await psql("postgres", "ALTER SYSTEM SET ssl = on; SELECT pg_reload_conf()");
    while ((await psql("postgres", "SHOW ssl")) !== "on");
    return join(data, "server.crt");
  }
  async function stop(): Promise<void> {
    // Its sessions have process groups of their own, and it removes its shared memory only if it ends by itself.
    await run(...command("pg_ctl", "stop", "-D", data, "--mode=immediate"), { cwd: folder }).finally(
      server.stop,
    );
    rmSync(folder, { recursive: true, force: true });
  }
  return { port, folder, env, client, addressOf, psql, enableTls, stop };
}
