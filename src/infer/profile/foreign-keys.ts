import { typeName } from "../../schema/type-syntax.ts";
import { isExactNumber } from "../../schema/types.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { snakeCase } from "../lifelike/names.ts";
import type { Profile, TableProfile } from "./measure.ts";
import { expectedDistinct, isNear, poolSize, skewKeys, toDigits } from "./repetition.ts";

// A column is a foreign key if its values are among those of a unique one. Any small number is among 1, 2, 3 and so
// on, so numbers must have a fitting name too.

export interface NamedProfile extends TableProfile {
  name: string;
}

export interface ForeignKey {
  parent: NamedProfile;
  key: Profile;
  /** The share of the distinct values that the parent has. */
  containment: number;
  isNamed: boolean;
}

/** A column with the facts that its comparison with every other column needs, worked out once. */
interface Candidate {
  profile: Profile;
  table: NamedProfile;
  typeName: string;
  stem: string;
  hasKeyName: boolean;
  tableSingulars: string[];
  hashes?: Set<bigint>;
}

const KEY_NAME = /(?:^|_)(?:id|uuid|guid|sk|code|no|number|sku)$|key$/;
/** As TPC-H's `o_` or TPC-DS's `ss_`. */
const TABLE_PREFIX = /^[a-z]{1,2}_(?=.{3})/;
const LEAST_CONTAINMENT = 0.9;
/** Values that must be found in the parent where the names say nothing. */
const LEAST_MATCHES = 10;

export function hasKeyName({ name }: Profile): boolean {
  return KEY_NAME.test(snakeCase(name));
}

function stem(name: string): string {
  return snakeCase(name).replace(TABLE_PREFIX, "").replaceAll("_", "");
}

function singulars(name: string): string[] {
  const last = snakeCase(name)
    .replace(/^(?:dim|fact|stg|raw|tbl)_/, "")
    .replaceAll("_", "");
  return [last, last.replace(/s$/, ""), last.replace(/es$/, ""), last.replace(/ies$/, "y")];
}

function candidatesOf(table: NamedProfile): Candidate[] {
  const tableSingulars = singulars(table.name);
  return table.columns
    .filter(({ count }) => count > 0)
    .map((profile) => ({
      profile,
      table,
      typeName: typeName(profile.type),
      stem: stem(profile.name),
      hasKeyName: hasKeyName(profile),
      tableSingulars,
    }));
}

function namesKey(column: Candidate, key: Candidate): boolean {
  const [own, wanted] = [column.stem, key.stem];
  if (column.table === key.table) return key.hasKeyName && /^(?:parent|manager|reportsto)/.test(own);
  if (!key.hasKeyName) return own === wanted;
  const isBare = /^(?:id|uuid|guid|key|sk|code|no|number)$/.test(wanted);
  if (!isBare && own.endsWith(wanted)) return true;
  return key.tableSingulars.some((name) => own === name || own.endsWith(name + (isBare ? wanted : "id")));
}

/** Both samples hold all values whose hashes are small enough, so those can be compared. */
function compare(column: Profile, key: Candidate): { compared: number; found: number } {
  const { level, hashes } = key.profile.distinct;
  const limit = 2n ** BigInt(64 - level);
  key.hashes ??= new Set(hashes);
  const tally = { compared: 0, found: 0 };
  for (const hash of column.distinct.hashes) {
    if (hash >= limit) continue;
    tally.compared++;
    if (key.hashes.has(hash)) tally.found++;
  }
  return tally;
}

function isWithinRange({ range }: Profile, key: Profile): boolean {
  return !range || !key.range || (range.min >= key.range.min && range.max <= key.range.max);
}

function linkTo(child: Candidate, candidate: Candidate): ForeignKey[] {
  const column = child.profile;
  const { profile: key, table: parent } = candidate;
  const isNamed = namesKey(child, candidate);
  const speaksForItself = ["string", "uuid", "binary", "fixed"].includes(key.type.kind) && !column.isUnique;
  if (!(isNamed && (isExactNumber(key.type) || candidate.hasKeyName)) && !speaksForItself) return [];
  // Of two unique columns with the same values, only one can follow the other.
  if (
    column.isUnique &&
    column.count >= key.count &&
    !candidate.tableSingulars.some((name) => child.stem.startsWith(name))
  )
    return [];
  const { compared, found } = compare(column, candidate);
  if (!isNamed && found < Math.min(LEAST_MATCHES, key.count)) return [];
  const containment = compared > 0 ? found / compared : Number(isWithinRange(column, key));
  return containment >= LEAST_CONTAINMENT ? [{ parent, key, containment, isNamed }] : [];
}

/** The likeliest parent of each column that has one. No key leads back to itself. */
export function findForeignKeys(tables: NamedProfile[]): Map<Profile, ForeignKey> {
  const links = new Map<Profile, ForeignKey>();
  const leadsTo = (from: Profile, to: Profile): boolean =>
    from === to || (links.has(from) && leadsTo(links.get(from)!.key, to));
  const columns = tables.flatMap(candidatesOf);
  const keys = columns.filter(({ profile, table }) => profile.isUnique && profile.count === table.rowCount);
  for (const child of columns) {
    const column = child.profile;
    const [best] = keys
      .filter((key) => key !== child && key.typeName === child.typeName)
      .flatMap((key) => linkTo(child, key))
      .filter(({ key }) => !leadsTo(key, column))
      .sort(
        (a, b) =>
          Number(b.isNamed) - Number(a.isNamed) || b.containment - a.containment || b.key.count - a.key.count,
      );
    if (best) links.set(column, best);
  }
  return links;
}

/** How a foreign key picks among so many parents. */
export function pickingKeys(column: Profile, parentRows: number, containment = 1): ColumnSpec {
  const { count, distinctCount } = column;
  const orphans = containment < 1 ? { orphanRatio: toDigits(1 - containment, 2) } : undefined;
  if (!orphans && column.isUnique && column.slotCount <= parentRows && count ** 2 > 10 * parentRows)
    return { unique: true };
  const skew = skewKeys(column);
  const natural = expectedDistinct(parentRows, count);
  if (!skew.distribution && isNear(natural, column)) return { ...orphans };
  if (!orphans) return { cardinality: Math.min(distinctCount, parentRows), ...skew };
  // A cardinality picks among the parents alone, while a pool holds orphans too.
  const pool =
    natural > distinctCount ? poolSize((draws) => expectedDistinct(parentRows, draws), column) : undefined;
  return { ...orphans, pool, ...skew };
}
