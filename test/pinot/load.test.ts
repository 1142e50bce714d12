import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { loadPinot } from "../../src/jobs/pinot/pinot.ts";
import { LOOPBACK } from "../support/servers/process.ts";

const SPEC = { name: "one", numRows: 6, columns: [{ name: "a", type: "int32" }] };
const NOT_FOUND = undefined;

interface State {
  tables?: object;
  schema?: object;
  /** The rows in each. */
  segments: Map<string, number>;
}

/** Each route changes the state and gives its answer. */
function routesOf(state: State, url: URL, body: string): Record<string, () => unknown> {
  const change = (changed: Partial<State>) => Object.assign(state, changed) && {};
  return {
    "GET tables": () => state.tables,
    "GET schemas": () => state.schema,
    "GET segments": () => [{ OFFLINE: [...state.segments.keys()] }],
    "POST tables": () => change({ tables: { OFFLINE: JSON.parse(body) } }),
    "POST schemas": () => change({ schema: JSON.parse(body) }),
    "DELETE tables": () => change({ tables: undefined, segments: new Map() }),
    "DELETE schemas": () => change({ schema: undefined }),
    "DELETE segments": () => state.segments.delete(url.pathname.split("/").at(-1)!),
    "POST sql": () => ({ resultTable: { rows: [...state.segments] } }),
    "POST ingestFromFile"() {
      const settings = JSON.parse(url.searchParams.get("batchConfigMapStr")!);
      const rowCount = body.match(/^\{.*\}$/gm)!.length;
      return state.segments.set(settings["segmentNameGenerator.configs.segment.name"], rowCount);
    },
  };
}

async function startController(given: Partial<State> = {}) {
  const state: State = { segments: new Map(), ...given };
  const changes: string[] = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, `http://${LOOPBACK}`);
    const route = `${request.method} ${url.pathname.split("/")[1]}`;
    if (!/^GET|sql$/.test(route)) changes.push(route);
    const answer = routesOf(state, url, String(await buffer(request)))[route]!();
    response.writeHead(answer === NOT_FOUND ? 404 : 200).end(JSON.stringify(answer));
  }).listen(0, LOOPBACK);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const controller = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  const load = (options = {}) =>
    loadPinot(SPEC, { controller, format: "jsonl", files: 2, threads: 1, ...options });
  return { state, changes, load };
}

test("a second run uploads only what is missing", async () => {
  const { state, changes, load } = await startController();
  await load();
  state.segments.delete([...state.segments.keys()][0]!);
  changes.length = 0;
  await load();
  expect(changes).toEqual(["POST ingestFromFile"]);
  expect([...state.segments.values()]).toEqual([3, 3]);
});

test.each([
  [{ seed: 7n }, [3, 3]],
  [{ files: 3 }, [2, 2, 2]],
  [{ rowId: "row" }, [3, 3]],
  [{ rowCount: 0 }, []],
])("a run with %o replaces the first one's rows", async (options, rowCounts) => {
  const { state, load } = await startController();
  await load();
  const earlier = [...state.segments.keys()];
  await load(options);
  expect([...state.segments.values()]).toEqual(rowCounts);
  expect(earlier.filter((segment) => state.segments.has(segment))).toEqual([]);
});

test.each([{ tables: { OFFLINE: {} } }, { tables: { REALTIME: {} } }, { schema: {} }])(
  "someone else's %j is left alone",
  async (given) => {
    const { changes, load } = await startController(given);
    await expect(load()).rejects.toThrow(/did not make/);
    expect(changes).toEqual([]);
  },
);

test("a table into which someone else has loaded is left alone", async () => {
  const { state, changes, load } = await startController();
  await load();
  state.segments.set("theirs_0", 1);
  changes.length = 0;
  await expect(load({ rowId: "row" })).rejects.toThrow(/segment theirs_0/);
  expect(changes).toEqual([]);
});
