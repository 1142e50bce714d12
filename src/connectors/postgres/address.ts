import { refuse } from "../../base/error.ts";
import { suggest } from "../../base/suggest.ts";

const SCHEME = /^postgres(ql)?:\/\//i;
const ADDRESS =
  /^[^/]*\/\/(?:(?<user>[^/?]*)@)?(?:\[(?<ipv6>[^\]]*)\]|(?<host>[^:/?,]*))(?::(?<port>\d*))?(?:\/(?<dbname>[^?]*))?(?:\?(?<query>.*))?$/s;
/** A password that was not percent-encoded may hold a slash or a question mark. */
const PASSWORD = /^[^/]*\/\/([^/?]*:[^/?]*@|[^:/?[]*:.*@)|[?&;]\w*password=/is;
/** As JDBC and SQLAlchemy write it, with a slip, or as libpq's keywords. These would otherwise be taken for paths. */
const OTHER_SPELLING = /^\s*((jdbc:)?postgres(ql)?(\+\w+)?:\/|(\w+=\S*\s+)+password=)/i;
/** The one place after a port where an `@` is common: some services have user names like e-mail addresses. */
const USER_SETTING = /(?<=\?(.*&)?)user=[^&]*/;

/** The settings of libpq that are followed, and the variable that gives each where the address does not. */
export const VARIABLES = {
  host: "PGHOST",
  port: "PGPORT",
  user: "PGUSER",
  dbname: "PGDATABASE",
  options: "PGOPTIONS",
  application_name: "PGAPPNAME",
  connect_timeout: "PGCONNECT_TIMEOUT",
  sslmode: "PGSSLMODE",
  sslrootcert: "PGSSLROOTCERT",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
} as const;

export type Settings = Partial<Record<keyof typeof VARIABLES, string>>;

export interface PostgresAddress {
  settings: Settings;
  /** As SQL names it, perhaps with its schema. */
  table?: string;
  /** Without the query, for messages. */
  name: string;
}

/** Refuses an address that may hold a password, so that no message, report or file name can repeat it. */
export function refusePassword(place: string): void {
  if (SCHEME.test(place)) {
    if (PASSWORD.test(place.replace(USER_SETTING, "")))
      refuse("The postgres:// address holds a password. Take it out, and put it in PGPASSWORD or ~/.pgpass.");
  } else if (OTHER_SPELLING.test(place)) {
    refuse(
      "Write PostgreSQL's address as postgres://user@host:port/database, and put any password in PGPASSWORD or ~/.pgpass.",
    );
  }
}

export function isPostgresAddress(place = ""): boolean {
  refusePassword(place);
  return SCHEME.test(place);
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return refuse("The postgres:// address has a % that starts no escape. Write %25 for it.");
  }
}

export function parsePostgresAddress(place: string): PostgresAddress {
  const parts =
    ADDRESS.exec(place)?.groups ??
    refuse("The address must have the form postgres://user@host:port/database?table=name, with one host.");
  const { user, ipv6, host = ipv6, port, dbname, query = "" } = parts;
  // As in libpq, a plus sign stands for itself.
  const pairs = query.split("&").flatMap((pair) => (pair ? [pair.split(/=(.*)/s)] : []));
  const known = ["table", ...Object.keys(VARIABLES)];
  for (const [key = "", value] of pairs) {
    if (!known.includes(key)) refuse(`A postgres:// address has no setting "${key}". ${suggest(key, known)}`);
    if (!value) refuse(`The setting "${key}" of the postgres:// address has no value.`);
  }
  const given = [...Object.entries({ user, host, port, dbname }), ...pairs];
  const { table, ...settings } = Object.fromEntries(
    given.flatMap(([key, value]) => (value ? [[key, decode(value)]] : [])),
  );
  return { settings, table, name: place.split("?")[0]! };
}
