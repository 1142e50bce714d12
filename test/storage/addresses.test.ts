import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { addressBelow, localPathOf, parseAddress, splitPlace } from "../../src/storage/address.ts";
import { findCluster } from "../../src/storage/hdfs/name-nodes.ts";
import { withFolder } from "../support/paths.ts";

afterEach(() => void vi.unstubAllEnvs());

test.for([
  ["out/a", "out/a"],
  ["C://data", "C://data"],
  ["file:///a/k=x%2Fy", "/a/k=x%2Fy"],
  ["file:/a", "/a"],
  ["file:///C:/a", "C:/a"],
  ["s3://bucket/a", undefined],
])("the local path of %s is %s", ([place, path]) => {
  expect(localPathOf(place!)).toBe(path);
});

test("takes a path's characters as they are, and drops needless slashes", () => {
  expect(parseAddress("S3://b//a/./x@y%20#?/")).toEqual({ scheme: "s3", authority: "b", path: "a/x@y%20#?" });
  expect(parseAddress("hdfs://nn:8020/user/a@b").path).toBe("user/a@b");
  expect(splitPlace("s3://b/x.csv")).toEqual({ folder: "s3://b/", name: "x.csv" });
  expect(() => splitPlace("s3://b/")).toThrow(/names no file/);
  expect(() => addressBelow(parseAddress("s3://b/a"), "x/../../y")).toThrow(/leads out/);
});

test.for([
  "s3://KEY:SECRET@bucket/a",
  "s3a://KEY:SECRET/WITH/SLASHES@bucket/a",
  "s3://bucket/a?X-Amz-Signature=SECRET",
  "webhdfs://host:9870/a?op=OPEN&delegation=SECRET",
])("refuses %s without repeating it", (place) => {
  expect(() => parseAddress(place)).toThrow(/^(?!.*SECRET).*holds credentials/s);
});

test.for(["mysql://user:SECRET@host/db", "abfss://SECRET@account/a"])(
  "names the scheme of %s as the fault",
  (place) => {
    expect(() => parseAddress(place)).toThrow(/^(?!.*SECRET).*addresses are not supported/s);
  },
);

function site(settings: Record<string, string>, more = ""): string {
  const properties = Object.entries(settings).map(
    ([name, value]) => `<property>\n<name>${name}</name><!-- note --><value>\n ${value}\n</value></property>`,
  );
  return `\uFEFF<?xml version="1.0"?>\r\n<?xml-stylesheet type="text/xsl" href="configuration.xsl"?>
    <configuration xmlns:xi="http://www.w3.org/2001/XInclude">${more}${properties.join("")}</configuration>`;
}

/** Only reads the files: nothing is contacted. */
function nameNodesOf(place: string, files: Record<string, string>): Promise<string[]> {
  return withFolder(async (home) => {
    const folder = join(home, "etc/hadoop");
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    vi.stubEnv("HADOOP_HOME", home).stubEnv("HADOOP_CONF_DIR", undefined);
    return (await findCluster(parseAddress(place))).nameNodes.map(({ origin }) => origin);
  });
}

const HIGHLY_AVAILABLE = {
  "core-site.xml": site({ "fs.defaultFS": "hdfs://prod", domain: "example" }),
  "hdfs-site.xml": site({ "dfs.ha.namenodes.prod": "a, b" }, '<xi:include href="nodes.xml"/>'),
  "nodes.xml": site({
    "dfs.namenode.rpc-address.prod.a": "one.example:8020",
    "dfs.namenode.rpc-address.prod.b": "hdfs://two.example:8020",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Hadoop's own syntax.
    "dfs.namenode.http-address.prod.a": "one.${domain}:${env.LAKEPROOF_UNSET:-50070}",
    "dfs.namenode.http-address.prod.b": "0.0.0.0:50071",
  }),
};

test.for([
  ["hdfs://prod/a", ["http://one.example:50070", "http://two.example:50071"]],
  ["hdfs:///a", ["http://one.example:50070", "http://two.example:50071"]],
  ["swebhdfs://prod/a", ["https://one.example:9871", "https://two.example:9871"]],
  ["hdfs://TWO.example/a", ["http://two.example:50071"]],
  ["webhdfs://gateway.example:14000/a", ["http://gateway.example:14000"]],
] as const)("finds the NameNodes of %s", async ([place, origins]) => {
  expect(await nameNodesOf(place, HIGHLY_AVAILABLE)).toEqual(origins);
});

test("keeps a final setting, and follows the policy for TLS", async () => {
  const final =
    "<property><name>dfs.http.policy</name><value>HTTPS_ONLY</value><final>true</final></property>";
  const files = {
    "core-site.xml": site({ "fs.defaultFS": "hdfs://one.example:9000/" }, final),
    "hdfs-site.xml": site({ "dfs.http.policy": "HTTP_ONLY" }),
  };
  expect(await nameNodesOf("hdfs://one.example:9000/a", files)).toEqual(["https://one.example:9871"]);
});

test("does not guess at a cluster that the configuration does not describe", async () => {
  await expect(nameNodesOf("hdfs://other:8020/a", HIGHLY_AVAILABLE)).rejects.toThrow(/does not describe/);
  await expect(nameNodesOf("hdfs:///a", {})).rejects.toThrow(/names no NameNode/);
  await expect(nameNodesOf("hdfs:///a", { "core-site.xml": "<configuration><a>" })).rejects.toThrow(
    /well-formed/,
  );
});
