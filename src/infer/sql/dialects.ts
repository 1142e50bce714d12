/** In the order in which they are preferred where the syntax fits several. */
export const DIALECT_TITLES = {
  postgresql: "PostgreSQL",
  spark: "Spark",
  hive: "Hive",
  trino: "Trino",
  mysql: "MySQL",
  sqlserver: "SQL Server",
  oracle: "Oracle",
  sqlite: "SQLite",
  duckdb: "DuckDB",
  redshift: "Redshift",
  snowflake: "Snowflake",
  bigquery: "BigQuery",
  clickhouse: "ClickHouse",
};

export type Dialect = keyof typeof DIALECT_TITLES;
export const DIALECTS = Object.keys(DIALECT_TITLES) as Dialect[];

/** What else they are called in the names of files. */
export const OTHER_NAMES: Partial<Record<Dialect, string[]>> = {
  postgresql: ["postgres", "pgsql", "pg"],
  spark: ["databricks"],
  trino: ["presto"],
  mysql: ["mariadb"],
  sqlserver: ["mssql", "sql_server", "sql-server", "tsql"],
};

/** The dialects in which a piece of syntax is usual. */
export type Clue = readonly Dialect[];

export function allBut(...others: Dialect[]): Clue {
  return DIALECTS.filter((dialect) => !others.includes(dialect));
}

export const HADOOP: Clue = ["spark", "hive"];
export const BACKSLASH_ESCAPES: Clue = [
  ...HADOOP,
  "mysql",
  "redshift",
  "snowflake",
  "bigquery",
  "clickhouse",
];

/** By the character that opens a quoted name. */
export const QUOTE_CLUES: Record<string, Clue> = {
  "`": [...HADOOP, "mysql", "sqlite", "bigquery", "clickhouse"],
  '"': allBut(...HADOOP, "mysql", "bigquery"),
  "[": ["sqlserver", "sqlite"],
};

/** Phrases with commas between them. A phrase comes before any that it starts with. */
export type PhraseClues = readonly (readonly [Clue, string[]])[];

function phraseClues(...rows: [Clue, string][]): PhraseClues {
  return rows.map(([clue, phrases]) => [clue, phrases.split(", ")]);
}

/** Outside the statements that describe tables. */
export const SCRIPT_CLUES = phraseClues(
  [["postgresql"], "PG_CATALOG, ALTER TABLE ONLY, CREATE EXTENSION"],
  [["postgresql", "redshift"], "OWNER TO"],
  [["mysql"], "LOCK TABLES, SET FOREIGN_KEY_CHECKS"],
  [["sqlserver"], "SET ANSI_NULLS, SET QUOTED_IDENTIFIER, SET NOCOUNT"],
  [["sqlite"], "PRAGMA FOREIGN_KEYS, CREATE TABLE SQLITE_SEQUENCE, CREATE VIRTUAL TABLE"],
  [["sqlite"], "PRAGMA SYNCHRONOUS, PRAGMA JOURNAL_MODE, PRAGMA USER_VERSION, PRAGMA ENCODING"],
  [["snowflake"], "CREATE OR REPLACE TRANSIENT, CREATE TRANSIENT"],
  [[...HADOOP, "redshift", "snowflake", "bigquery"], "CREATE EXTERNAL"],
);

/** After a column's type. */
export const OPTION_CLUES = phraseClues(
  [["mysql"], "AUTO_INCREMENT, CHARACTER SET, ON UPDATE CURRENT_TIMESTAMP"],
  [["sqlserver"], "ROWGUIDCOL, DEFAULT NEWID"],
  [["sqlserver", "redshift", "snowflake"], "IDENTITY"],
  [["sqlite"], "PRIMARY KEY AUTOINCREMENT, COLLATE NOCASE, ON CONFLICT"],
  [["sqlite", "snowflake"], "AUTOINCREMENT"],
  [["oracle"], "NOT NULL ENABLE"],
  [["redshift"], "ENCODE, DISTKEY, SORTKEY"],
  [["bigquery"], "OPTIONS ( DESCRIPTION"],
  [["clickhouse"], "CODEC (, MATERIALIZED"],
  [[...HADOOP, "trino", "mysql", "snowflake", "clickhouse"], "COMMENT"],
  [["postgresql", "duckdb", "redshift", "snowflake"], ": :"],
);

/** After a table's columns. */
export const CLAUSE_CLUES = phraseClues(
  [["postgresql"], "USING HEAP, INHERITS, WITH ( FILLFACTOR, WITH ( OIDS"],
  [["mysql"], "ENGINE = INNODB, ENGINE = MYISAM, ENGINE = ARIA, CHARSET, CHARACTER SET, AUTO_INCREMENT"],
  [["mysql", "clickhouse"], "ENGINE"],
  [["clickhouse"], "MERGETREE, REPLACINGMERGETREE, REPLICATEDMERGETREE, ORDER BY, SETTINGS, ON CLUSTER"],
  [["sqlserver"], "TEXTIMAGE_ON, WITH ( DATA_COMPRESSION, WITH ( MEMORY_OPTIMIZED, WITH ( SYSTEM_VERSIONING"],
  [["oracle"], "PCTFREE, SEGMENT CREATION, ORGANIZATION"],
  [["sqlite"], "WITHOUT ROWID, STRICT"],
  [["redshift"], "DISTSTYLE, DISTKEY, SORTKEY"],
  [["postgresql", "mysql", "oracle"], "TABLESPACE"],
  [["postgresql", "mysql", "oracle"], "PARTITION BY RANGE, PARTITION BY LIST, PARTITION BY HASH"],
  [["bigquery", "clickhouse"], "PARTITION BY"],
  [["spark", "snowflake"], "CLUSTER BY ("],
  [["bigquery"], "CLUSTER BY"],
  [["spark", "bigquery"], "OPTIONS ("],
  [["spark"], "USING"],
  [["hive"], "STORED AS, STORED BY, ROW FORMAT, SKEWED BY"],
  [HADOOP, "PARTITIONED BY, CLUSTERED BY, LOCATION, TBLPROPERTIES"],
  [["trino"], "WITH ("],
);
