import { readFileSync } from "node:fs";
import { afterEach, expect, vi } from "vitest";
import { readRange } from "../../../src/storage/input-file.ts";
import { openInput, openStorage } from "../../../src/storage/open.ts";
import { test as sandboxTest } from "../../cli/sandbox.ts";
import { type FaultyProxy, type SeenRequest, startProxy } from "../../support/servers/proxy.ts";

/** A real server, as the tests that all remote storages share see it. */
export interface Remote {
  port: number;
  /** How many entries it lists at once. */
  pageLength: number;
  /** The address of a path, for a client that connects to `port`. It sets the environment for that. */
  use(path: string, port: number): string;
  /** How much of an upload passes before it is cut. */
  cutAfter: number;
  /** Carries a file's bytes to the server. */
  isUpload(request: SeenRequest): boolean;
  isDownload(request: SeenRequest): boolean;
  /** Makes a large file show under its name. */
  isPublishing(request: SeenRequest): boolean;
  /** Unfinished work below a path that no listing shows. */
  hiddenLeftovers(path: string): Promise<string[]>;
}

export interface Place {
  /** An empty folder, reached through the proxy. */
  address: string;
  proxy: FaultyProxy;
  /** Every file, but for the records of ownership, and all unfinished work. */
  contents(): Promise<string[]>;
  bytesOf(path: string): Promise<Buffer>;
}

export function testWith(remote: () => Remote) {
  afterEach(() => void vi.unstubAllEnvs());
  return sandboxTest.extend<{ place: Place }>({
    place: async ({ task }, use) => {
      const proxy = await startProxy(remote().port);
      const folder = `test${task.id}`;
      const address = remote().use(folder, proxy.port);
      async function contents(): Promise<string[]> {
        const files = await (await openStorage(address)).listBelow("", ({ path }) => path !== ".lakeproof");
        return [...files.map(({ path }) => path), ...(await remote().hiddenLeftovers(folder))];
      }
      async function bytesOf(path: string): Promise<Buffer> {
        const input = await openInput(`${address}/${path}`, path);
        return readRange(input, 0, input.size).finally(input.close);
      }
      await use({ address, proxy, contents, bytesOf });
      await proxy.stop();
    },
  });
}

export async function expectSameBytes(place: Place, path: string, localPath: string): Promise<void> {
  expect((await place.bytesOf(path)).equals(readFileSync(localPath)), `${path} is as on disk`).toBe(true);
}

function gate(): { opened: Promise<void>; open(): void } {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

/** Holds the requests that match until `release`. `reached` resolves at the first. */
export function hold(proxy: FaultyProxy, matches: (request: SeenRequest) => boolean) {
  const [reached, released] = [gate(), gate()];
  proxy.faultOf = (request) => {
    if (!matches(request)) return undefined;
    reached.open();
    return { heldUntil: released.opened };
  };
  return { reached: reached.opened, release: released.open };
}
