-- As SHOW CREATE TABLE prints it.
CREATE TABLE spark_catalog.sales.`order events` (
  id BIGINT NOT NULL COMMENT 'It\'s the id, (really',
  `ship-to` STRUCT<city: STRING NOT NULL COMMENT 'town', zip: CHAR(5), geo: STRUCT<lat: FLOAT, lon: FLOAT>>,
  tags ARRAY<STRING>,
  prices MAP<STRING, ARRAY<DECIMAL(12,2)>>,
  total DECIMAL,
  status VARCHAR(12) DEFAULT 'secret-default',
  placed TIMESTAMP,
  local_time TIMESTAMP_NTZ,
  day DATE GENERATED ALWAYS AS (CAST(placed AS DATE)),
  payload VARIANT)
USING iceberg
PARTITIONED BY (day, bucket(16, id))
COMMENT "Orders; all of them"
LOCATION 's3://bucket/orders'
TBLPROPERTIES (
  'format' = 'iceberg/parquet')
