import { describe, expect, test } from "vitest";
import { isPostgresAddress, parsePostgresAddress } from "../../src/connectors/postgres/address.ts";
import { connectionAttempts } from "../../src/connectors/postgres/settings.ts";

// Nothing here connects.

describe("an address", () => {
  test.each([
    [
      "postgres://ann@db:6543/shop?table=a.b",
      { user: "ann", host: "db", port: "6543", dbname: "shop" },
      "a.b",
    ],
    ["postgresql://[::1]:1/a%20b", { host: "::1", port: "1", dbname: "a b" }, undefined],
    ["postgres://%2Frun%2Fpg/shop?table=%22a+b%22", { host: "/run/pg", dbname: "shop" }, '"a+b"'],
    [
      "postgres://db:1/shop?user=ann@corp&port=2",
      { host: "db", port: "2", dbname: "shop", user: "ann@corp" },
      undefined,
    ],
    ["postgres://", {}, undefined],
  ])("%s is read as libpq reads it", (place, settings, table) => {
    expect(isPostgresAddress(place)).toBe(true);
    expect(parsePostgresAddress(place)).toEqual({ settings, table, name: place.split("?")[0] });
  });

  test.each([
    "ann:hunter2@db/x",
    "ann:hun/ter2@db/x",
    "ann:12?hunter2@db",
    "a@b:hunter2@db/x",
    "db/x?password=hunter2",
    "db/x?table=a;password=hunter2",
  ])("with a password is refused without being repeated: %s", (rest) => {
    expect(() => isPostgresAddress(`postgres://${rest}`)).toThrow(
      /^The postgres:\/\/ address holds a password\. [^2]*$/,
    );
  });

  test.each([
    "jdbc:postgresql://127.0.0.1:1/x?user=ann&password=hunter2",
    "postgresql+psycopg://ann:hunter2@127.0.0.1:1/x",
    "postgres:/ann:hunter2@127.0.0.1:1/x",
    " postgres://ann:hunter2@127.0.0.1:1/x",
    "host=127.0.0.1 port=1 password=hunter2",
  ])("in another spelling is refused, and not taken for a path: %s", (place) => {
    expect(() => isPostgresAddress(place)).toThrow(/^Write PostgreSQL's address as [^2]*$/);
  });

  test.each(["postgres/orders.csv", "out/host=a/password=b", "postgres:16"])("%s is a path", (place) => {
    expect(isPostgresAddress(place)).toBe(false);
  });

  test.each([
    ["postgres://db/x?tabel=a", /no setting "tabel".*"?table/],
    ["postgres://db/x?table=", /has no value/],
    ["postgres://one,two/x", /one host/],
    ["postgres://db/100%", /%25/],
  ])("%s is refused", (place, message) => expect(() => parsePostgresAddress(place)).toThrow(message));
});

describe("settings", () => {
  const env = { PGHOST: "db", PGPORT: "1", PGUSER: "ann" };
  const usesTls = (settings: object) => connectionAttempts(settings, env).map(({ ssl }) => Boolean(ssl));

  test("come from the address, and then from the environment", () => {
    expect(connectionAttempts({ port: "2" }, env)[0]).toMatchObject({
      host: "db",
      port: 2,
      user: "ann",
      database: "ann",
    });
  });

  test("try TLS as sslmode says, and never on a socket", () => {
    expect(usesTls({})).toEqual([true, false]);
    expect(usesTls({ sslmode: "require" })).toEqual([true]);
    expect(usesTls({ sslmode: "disable" })).toEqual([false]);
    expect(usesTls({ host: "/run/pg" })).toEqual([false]);
    expect(() => usesTls({ sslmode: "requir" })).toThrow(/no sslmode "requir"/);
  });

  test("that would choose another server are not ignored", () => {
    expect(() => connectionAttempts({}, { ...env, PGSERVICE: "live" })).toThrow(/does not follow PGSERVICE/);
  });
});
