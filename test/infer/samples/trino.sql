trino> SHOW CREATE TABLE lake.web.visits;
                 Create Table
-----------------------------------------------
 CREATE TABLE lake.web.visits (
    id uuid NOT NULL,
    "user" ROW(name varchar(40), "e-mail" varchar, born date) COMMENT 'who',
    pair ROW(integer, timestamp(6) with time zone),
    path array(varchar),
    counts map(varchar, array(bigint)),
    at timestamp,
    exact timestamp(12),
    clock time(3),
    ratio real,
    amount decimal,
    address ipaddress,
    raw varbinary
 )
 WITH (
    format = 'PARQUET',
    partitioning = ARRAY['day(at)']
 )
(1 row)
