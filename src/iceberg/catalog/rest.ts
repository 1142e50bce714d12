import { LakeproofError } from "../../schema/error.ts";
import { isRecord } from "../../schema/written.ts";
import { metadataOfJson, type TableMetadata } from "../metadata.ts";
import {
  CommitRefusedError,
  type DraftOptions,
  type LoadedTable,
  lostRaceError,
  type NewTable,
  type TableDraft,
  type TableHome,
} from "./catalog.ts";
import type { CatalogOptions } from "./options.ts";
import { checkReplaceable } from "./ownership.ts";
import { type Answer, RestClient, STATUS } from "./rest-client.ts";
import {
  type CommitRequest,
  creatingRequest,
  FIRST_OF_NEW_TABLE,
  firstNumbersAfter,
  replacingRequest,
  standIns,
} from "./updates.ts";

const UNIT_SEPARATOR = "%1F";

export interface RestOptions extends CatalogOptions {
  catalog: string;
  signal?: AbortSignal;
}

/** What `/v1/config` says of the paths. Both are written as they go into an address. */
interface Routing {
  prefix: string;
  separator: string;
}

/** 408 comes from a proxy that has given up waiting, which says nothing of the commit. */
function isRefusal({ status }: Answer): boolean {
  return status >= 400 && status < 500 && status !== 408;
}

class RestHome implements TableHome {
  readonly name: string;
  readonly #client: RestClient;
  readonly #namespace: string[];
  readonly #table: string;
  readonly #paths: { namespaces: string; namespace: string; tables: string; table: string };

  constructor(client: RestClient, { prefix, separator }: Routing, identifier: string[]) {
    this.name = identifier.join(".");
    this.#client = client;
    this.#namespace = identifier.slice(0, -1);
    this.#table = identifier.at(-1)!;
    const namespaces = `${prefix}namespaces`;
    const namespace = `${namespaces}/${this.#namespace.map(encodeURIComponent).join(separator)}`;
    const tables = `${namespace}/tables`;
    this.#paths = { namespaces, namespace, tables, table: `${tables}/${encodeURIComponent(this.#table)}` };
  }

  async load(): Promise<LoadedTable | undefined> {
    const answer = await this.#client.ask(this.#paths.table);
    if (answer.status === STATUS.notFound) return undefined;
    const metadata = this.#metadataIn(answer, `load ${this.name}`);
    return { metadata, source: String(answer.body["metadata-location"] ?? this.name) };
  }

  async draft(options: DraftOptions): Promise<TableDraft> {
    const { formatVersion } = options;
    const earlier = await this.load();
    if (!earlier) {
      const staged = await this.#stage(formatVersion);
      return {
        location: staged.location.replace(/\/$/, ""),
        first: FIRST_OF_NEW_TABLE,
        commit: (table) => this.#commit(table, creatingRequest(table, formatVersion, staged)),
      };
    }
    const { metadata } = earlier;
    checkReplaceable(this.name, metadata, options);
    if (metadata["format-version"] > formatVersion) {
      throw new LakeproofError(
        `${this.name} has format version ${metadata["format-version"]}, and a catalog cannot lower that to ${formatVersion}. Drop the table first.`,
      );
    }
    return {
      location: metadata.location.replace(/\/$/, ""),
      first: firstNumbersAfter(metadata),
      earlier,
      commit: (table) => this.#commit(table, replacingRequest(table, formatVersion, metadata)),
    };
  }

  #metadataIn(answer: Answer, action: string): TableMetadata {
    if (answer.status !== STATUS.ok) throw new LakeproofError(this.#client.refusal(action, answer));
    return metadataOfJson(answer.body.metadata);
  }

  /** Asks where a new table would lie. Nothing of it shows in the catalog before the commit. */
  async #stage(formatVersion: number): Promise<TableMetadata> {
    await this.#ensureNamespace();
    const answer = await this.#client.ask(this.#paths.tables, {
      name: this.#table,
      schema: standIns().schema,
      "stage-create": true,
      properties: { "format-version": String(formatVersion) },
    });
    if (answer.status === STATUS.conflict) throw lostRaceError(this.name);
    return this.#metadataIn(answer, `create ${this.name}`);
  }

  async #ensureNamespace(): Promise<void> {
    const isMissing = async () => (await this.#client.ask(this.#paths.namespace)).status === STATUS.notFound;
    if (!(await isMissing())) return;
    const answer = await this.#client.ask(this.#paths.namespaces, {
      namespace: this.#namespace,
      properties: {},
    });
    // Another writer may have made it meanwhile.
    if (answer.status === STATUS.ok || !(await isMissing())) return;
    const action = `create the namespace ${this.#namespace.join(".")}`;
    throw new LakeproofError(
      this.#client.refusal(action, answer, "Create it, or choose another --namespace."),
    );
  }

  /** Sent once: a second try would be refused because of the first, and look as if that had failed. */
  async #commit(table: NewTable, request: CommitRequest): Promise<void> {
    let problem: string;
    let refused: Answer | undefined;
    try {
      const answer = await this.#client.askOnce(this.#paths.table, request);
      if (answer.status === STATUS.ok && answer.body.metadata) return;
      problem = this.#client.refusal(`commit ${this.name}`, answer, "Its log may say more.");
      if (isRefusal(answer)) refused = answer;
    } catch (error) {
      if (!(error instanceof LakeproofError)) throw error;
      problem = error.message;
    }
    // Even a refusal is checked, since a proxy may have repeated the request.
    if (await this.#holds(table)) return;
    if (refused)
      throw refused.status === STATUS.conflict ? lostRaceError(this.name) : new CommitRefusedError(problem);
    throw new LakeproofError(
      `${problem} Whether ${this.name} was committed is unknown, so its files are kept. Inspect the table, and run again if need be.`,
    );
  }

  async #holds({ snapshots }: NewTable): Promise<boolean> {
    const last = snapshots.at(-1);
    const loaded = await this.load().catch(() => undefined);
    const isOurs = (snapshot: NewTable["snapshots"][number]) =>
      snapshot["manifest-list"] === last?.["manifest-list"];
    return loaded?.metadata.snapshots.some(isOurs) ?? false;
  }
}

async function fetchRouting(client: RestClient, warehouse?: string): Promise<Routing> {
  const answer = await client.ask(
    warehouse === undefined ? "config" : `config?${new URLSearchParams({ warehouse })}`,
  );
  const { defaults, overrides } = answer.body;
  if (answer.status !== STATUS.ok || !(isRecord(defaults) || isRecord(overrides))) {
    throw new LakeproofError(client.refusal("give its configuration", answer));
  }
  const settings: Record<string, unknown> = Object.assign({}, defaults, overrides);
  return {
    prefix: settings.prefix ? `${settings.prefix}/` : "",
    separator: String(settings["namespace-separator"] ?? UNIT_SEPARATOR),
  };
}

/** `identifier` is the levels of the namespace and then the table's name. */
export async function openRestHome(identifier: string[], options: RestOptions): Promise<RestHome> {
  // An address would lose a segment of dots.
  if (identifier.length < 2 || identifier.some((level) => /^\.{0,2}$/.test(level))) {
    throw new LakeproofError(
      `"${identifier.join(".")}" does not name a table in a catalog. Write NAMESPACE.TABLE, such as sales.orders.`,
    );
  }
  const client = new RestClient(options.catalog, options.signal);
  return new RestHome(client, await fetchRouting(client, options.warehouse), identifier);
}
