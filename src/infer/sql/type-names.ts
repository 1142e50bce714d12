import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { DIALECTS, type Dialect } from "./dialects.ts";

export interface TypeName {
  /**
   * A type in the short syntax. In capitals, a family that takes sizes, with those that hold where a column states
   * none, as in `DECIMAL(18,3)`.
   */
  meaning: string;
  /** Keys that make its values fit the real type. */
  values?: ColumnSpec;
  /** Whether the meaning is only the nearest type. */
  isStandIn?: boolean;
}

/** By names with commas between them. */
type TypeTable = Record<string, string | TypeName>;

function standIn(meaning: string, values?: ColumnSpec): TypeName {
  return { meaning, values, isStandIn: true };
}

function within(meaning: string, min: number, max: number): TypeName {
  return { meaning, values: { min, max } };
}

const IP_ADDRESS = standIn("string", { ip: {} });
const IPV6_ADDRESS = standIn("string", { pattern: "2001:db8::1###:1###" });
const NUMBER_RANGE = "[1###,2###)";
const DATE_RANGE = "[201#-01-1#,202#-01-1#)";
const VARIANT = standIn("json");
const XML = standIn("string", { pattern: "<id>########</id>" });

/** What every dialect has, unless its own table says otherwise. */
const COMMON: TypeTable = {
  boolean: "boolean",
  smallint: "int16",
  "int,integer": "int32",
  bigint: "int64",
  real: "float",
  float: "FLOAT(53)",
  varchar: "VARCHAR",
  "char,character": "CHAR(1)",
  date: "date",
  interval: "interval",
  geometry: "geometry",
  geography: "geography",
};

const POSTGRESQL_FAMILY: TypeTable = {
  bool: "boolean",
  int2: "int16",
  int4: "int32",
  int8: "int64",
  float4: "float",
  "float8,double precision": "double",
  text: "string",
  "character varying,char varying,bpchar": "VARCHAR",
  "time,time without time zone": "TIME(6)",
  "timetz,time with time zone": "TIMETZ(6)",
  "timestamp,timestamp without time zone": "TIMESTAMP(6)",
  "timestamptz,timestamp with time zone": "TIMESTAMPTZ(6)",
};

const HADOOP_FAMILY: TypeTable = {
  tinyint: "int8",
  float: "FLOAT(24)",
  double: "double",
  "decimal,dec,numeric": "DECIMAL(10,0)",
  string: "string",
  binary: "binary",
};

const TABLES: Record<Dialect, TypeTable> = {
  postgresql: {
    ...POSTGRESQL_FAMILY,
    "smallserial,serial2": "int16",
    "serial,serial4": "int32",
    "bigserial,serial8": "int64",
    oid: "uint32",
    "decimal,dec,numeric": "DECIMAL",
    money: standIn("decimal(18,2)"),
    "citext,name": "string",
    bit: standIn("CHAR(1)", { chars: "01" }),
    "bit varying,varbit": standIn("VARCHAR", { chars: "01" }),
    bytea: "binary",
    uuid: "uuid",
    "json,jsonb": "json",
    "inet,cidr": IP_ADDRESS,
    "macaddr,macaddr8": standIn("string", { length: 12, chars: "0123456789abcdef" }),
    hstore: standIn("map<string,string>"),
    vector: "VECTOR",
    xml: XML,
    "tsvector,tsquery,ltree": standIn("string", { regex: "[a-z]{3,12}" }),
    jsonpath: standIn("string", { pattern: '$."????"' }),
    pg_lsn: standIn("string", { pattern: "#/1#######" }),
    regclass: standIn("string", { set: ["pg_class"] }),
    "point,cube": standIn("string", { pattern: "(1#,1#)" }),
    line: standIn("string", { pattern: "{1#,1#,1#}" }),
    lseg: standIn("string", { pattern: "[(1#,1#),(2#,2#)]" }),
    box: standIn("string", { pattern: "(2#,2#),(1#,1#)" }),
    "path,polygon": standIn("string", { pattern: "((1#,1#),(2#,1#),(2#,2#))" }),
    circle: standIn("string", { pattern: "<(1#,1#),1#>" }),
    "int4range,int8range,numrange": standIn("string", { pattern: NUMBER_RANGE }),
    "tsrange,tstzrange,daterange": standIn("string", { pattern: DATE_RANGE }),
    "int4multirange,int8multirange,nummultirange": standIn("string", { pattern: `{${NUMBER_RANGE}}` }),
    "tsmultirange,tstzmultirange,datemultirange": standIn("string", { pattern: `{${DATE_RANGE}}` }),
  },
  spark: {
    ...HADOOP_FAMILY,
    byte: "int8",
    short: "int16",
    long: "int64",
    variant: {
      meaning: "variant",
      values: { withoutKinds: ["time(us)", "timestamp(ns)", "timestamptz(ns)"] },
    },
    void: "null",
    "timestamp,timestamp_ltz": "TIMESTAMPTZ(6)",
    timestamp_ntz: "TIMESTAMP(6)",
  },
  hive: {
    ...HADOOP_FAMILY,
    "double precision": "double",
    timestamp: "TIMESTAMP(9)",
    "timestamp with local time zone,timestamplocaltz": "TIMESTAMPTZ(9)",
  },
  trino: {
    tinyint: "int8",
    "double,double precision": "double",
    "decimal,dec,numeric": "DECIMAL(38,0)",
    varbinary: "VARBINARY",
    uuid: "uuid",
    json: "json",
    "time,time without time zone": "TIME(3)",
    "time with time zone": "TIMETZ(3)",
    "timestamp,timestamp without time zone": "TIMESTAMP(3)",
    "timestamp with time zone": "TIMESTAMPTZ(3)",
    sphericalgeography: "geography",
    ipaddress: IP_ADDRESS,
    "hyperloglog,p4hyperloglog,setdigest,tdigest": standIn("binary"),
  },
  mysql: {
    bool: "boolean",
    tinyint: "int8",
    mediumint: within("int32", -(2 ** 23), 2 ** 23 - 1),
    serial: "uint64",
    year: within("int16", 1901, 2155),
    bit: "BITS(1)",
    float: "FLOAT(24)",
    "real,double,double precision": "double",
    "decimal,dec,numeric,fixed": "DECIMAL(10,0)",
    "nchar,national char": "CHAR(1)",
    "nvarchar,national varchar,character varying": "VARCHAR",
    "tinytext,text,mediumtext,longtext": "string",
    binary: "BINARY(1)",
    varbinary: "VARBINARY",
    "tinyblob,blob,mediumblob,longblob": "binary",
    json: "json",
    uuid: "uuid",
    time: "TIME(0)",
    datetime: "TIMESTAMP(0)",
    timestamp: "TIMESTAMPTZ(0)",
    point: "geometry",
    "linestring,polygon,multipoint,multilinestring,multipolygon": standIn("geometry"),
    "geometrycollection,geomcollection": standIn("geometry"),
    inet4: IP_ADDRESS,
    inet6: IPV6_ADDRESS,
    vector: "VECTOR",
  },
  sqlserver: {
    bit: "boolean",
    tinyint: "uint8",
    "double precision": "double",
    "decimal,dec,numeric": "DECIMAL(18,0)",
    money: within("decimal(19,4)", -922_337_203_685_477, 922_337_203_685_477),
    smallmoney: within("decimal(10,4)", -214_748, 214_748),
    nchar: "CHAR(1)",
    "varchar,nvarchar": "VARCHAR(1)",
    "text,ntext,sysname": "string",
    binary: "BINARY(1)",
    varbinary: "VARBINARY(1)",
    image: "binary",
    "timestamp,rowversion": "fixed(8)",
    uniqueidentifier: "uuid",
    json: "json",
    time: "TIME(7)",
    datetime: "TIMESTAMP(3)",
    smalldatetime: "TIMESTAMP(0)",
    datetime2: "TIMESTAMP(7)",
    datetimeoffset: "TIMESTAMPTZ(7)",
    xml: XML,
    sql_variant: standIn("string"),
    hierarchyid: standIn("string", { pattern: "/1###/1###/" }),
    vector: "VECTOR",
  },
  oracle: {
    "smallint,int,integer": "decimal(38,0)",
    number: "DECIMAL",
    "decimal,dec,numeric": "DECIMAL(38,0)",
    binary_float: "float",
    "binary_double,real,float,double precision": "double",
    nchar: "CHAR(1)",
    "varchar2,nvarchar2": "VARCHAR",
    "clob,nclob,long": "string",
    raw: "VARBINARY",
    "blob,long raw": "binary",
    json: "json",
    date: "TIMESTAMP(0)",
    timestamp: "TIMESTAMP(6)",
    "timestamp with time zone,timestamp with local time zone": "TIMESTAMPTZ(6)",
    xmltype: XML,
    "rowid,urowid,bfile": standIn("string"),
    sdo_geometry: "geometry",
  },
  sqlite: {
    "tinyint,smallint,mediumint,int,integer": "int64",
    bool: "boolean",
    "real,float,double,double precision": "double",
    "decimal,numeric": "DECIMAL",
    nchar: "CHAR(1)",
    nvarchar: "VARCHAR",
    "text,clob": "string",
    blob: "binary",
    "datetime,timestamp": "TIMESTAMP(3)",
  },
  duckdb: {
    ...POSTGRESQL_FAMILY,
    "tinyint,int1": "int8",
    utinyint: "uint8",
    usmallint: "uint16",
    uinteger: "uint32",
    ubigint: "uint64",
    "hugeint,bignum,varint": standIn("decimal(38,0)"),
    uhugeint: standIn("decimal(38,0)", { min: 0 }),
    float: "FLOAT(24)",
    double: "double",
    "decimal,dec,numeric": "DECIMAL(18,3)",
    string: "string",
    "bit,bitstring": standIn("VARCHAR", { chars: "01" }),
    "blob,bytea,binary,varbinary": "binary",
    uuid: "uuid",
    json: "json",
    variant: "variant",
    time_ns: "time(ns)",
    datetime: "TIMESTAMP(6)",
    timestamp_s: "TIMESTAMP(0)",
    timestamp_ms: "timestamp(ms)",
    timestamp_ns: "timestamp(ns)",
  },
  redshift: {
    ...POSTGRESQL_FAMILY,
    "decimal,numeric": "DECIMAL(18,0)",
    nchar: "CHAR(1)",
    "varchar,nvarchar,character varying,text,bpchar": "VARCHAR(256)",
    "varbyte,varbinary,binary varying": "VARBINARY",
    super: VARIANT,
    hllsketch: standIn("string"),
  },
  snowflake: {
    "byteint,tinyint,smallint,int,integer,bigint": "decimal(38,0)",
    "number,decimal,dec,numeric": "DECIMAL(38,0)",
    decfloat: standIn("decimal(38,9)"),
    "real,float,float4,float8,double,double precision": "double",
    "string,text,nvarchar,char varying": "VARCHAR",
    "binary,varbinary": "VARBINARY",
    uuid: "uuid",
    "variant,object": VARIANT,
    array: standIn("list<json>"),
    time: "TIME(9)",
    "datetime,timestamp,timestamp_ntz,timestampntz,timestamp without time zone": "TIMESTAMP(9)",
    "timestamp_ltz,timestampltz,timestamp with local time zone": "TIMESTAMPTZ(9)",
    "timestamp_tz,timestamptz,timestamp with time zone": "TIMESTAMPTZ(9)",
    vector: "VECTOR",
  },
  bigquery: {
    bool: "boolean",
    "int64,byteint,tinyint,smallint,int,integer": "int64",
    "float64,float": "double",
    "numeric,decimal": "DECIMAL(38,9)",
    // Its 76 digits hold 38 after the point. Cut to a spec's 38, they would leave none before it.
    "bignumeric,bigdecimal": standIn("DECIMAL(38,18)"),
    string: "VARCHAR",
    bytes: "VARBINARY",
    json: "json",
    time: "TIME(6)",
    datetime: "TIMESTAMP(6)",
    timestamp: "TIMESTAMPTZ(6)",
  },
  clickhouse: {
    bool: "boolean",
    int8: "int8",
    int16: "int16",
    int32: "int32",
    int64: "int64",
    uint8: "uint8",
    uint16: "uint16",
    uint32: "uint32",
    uint64: "uint64",
    "int128,int256": standIn("int64"),
    "uint128,uint256": standIn("uint64"),
    "float32,float": "float",
    bfloat16: standIn("float"),
    float64: "double",
    decimal: "DECIMAL(10,0)",
    decimal32: "SCALED(9)",
    decimal64: "SCALED(18)",
    decimal128: "SCALED(38)",
    decimal256: "SCALED(76)",
    string: "string",
    fixedstring: "CHAR",
    uuid: "uuid",
    json: "json",
    "dynamic,variant,object": VARIANT,
    date32: "date",
    time: "TIME(0)",
    time64: "TIME(3)",
    "datetime,timestamp": "TIMESTAMPTZ(0)",
    datetime64: "TIMESTAMPTZ(3)",
    ipv4: IP_ADDRESS,
    ipv6: IPV6_ADDRESS,
    aggregatefunction: standIn("binary"),
  },
};

function expand(table: TypeTable): [string, TypeName][] {
  return Object.entries(table).flatMap(([names, entry]) =>
    names
      .split(",")
      .map((name): [string, TypeName] => [name, typeof entry === "string" ? { meaning: entry } : entry]),
  );
}

const TYPES = new Map(DIALECTS.map((each) => [each, new Map([...expand(COMMON), ...expand(TABLES[each])])]));

export const TYPE_NAMES: ReadonlySet<string> = new Set(
  [...TYPES.values()].flatMap((types) => [...types.keys()]),
);
/** Those with other types, or symbols, in their brackets. */
export const NESTED_NAMES = [
  "array",
  "map",
  "struct",
  "row",
  "tuple",
  "object",
  "nested",
  "union",
  "uniontype",
];
export const WRAPPER_NAMES = ["nullable", "lowcardinality", "simpleaggregatefunction"];
export const ENUM_NAMES = ["enum", "enum8", "enum16", "set"];

/** SQLite takes any name, and stores values by these parts of it: "Determination Of Column Affinity". */
const AFFINITIES: [RegExp, string][] = [
  [/int/, "int64"],
  [/char|clob|text/, "VARCHAR"],
  [/blob/, "binary"],
  [/real|floa|doub/, "double"],
  [/^/, "string"],
];

export function dialectsWithType(name: string): Dialect[] {
  return DIALECTS.filter((dialect) => TYPES.get(dialect)!.has(name));
}

/** A name that the dialect lacks means what it does in the first that has it. */
export function meaningIn(dialect: Dialect, name: string): TypeName | undefined {
  const known = TYPES.get(dialect)!.get(name) ?? TYPES.get(dialectsWithType(name)[0]!)?.get(name);
  if (known || dialect !== "sqlite") return known;
  return { meaning: AFFINITIES.find(([part]) => part.test(name))![1] };
}

export function isSerial(name: string): boolean {
  return TYPE_NAMES.has(name) && name.includes("serial");
}

export function isTypeName(name: string): boolean {
  return (
    TYPE_NAMES.has(name) || [NESTED_NAMES, WRAPPER_NAMES, ENUM_NAMES].some((names) => names.includes(name))
  );
}
