+----------------------------------------------------+
|                   createtab_stmt                   |
+----------------------------------------------------+
| CREATE EXTERNAL TABLE `logs`.`clicks`(             |
|   `user_id` bigint COMMENT 'from deserializer',    |
|   `score` float,                                   |
|   `at` timestamp,                                  |
|   `seen` timestamp with local time zone,           |
|   `props` map<string,struct<a:tinyint,b:binary>>,  |
|   `either` uniontype<int,string>,                  |
|   `note` varchar(65535))                           |
| PARTITIONED BY (                                   |
|   `dt` string COMMENT 'the day',                   |
|   `hour` int)                                      |
| CLUSTERED BY (                                     |
|   user_id)                                         |
| INTO 8 BUCKETS                                     |
| ROW FORMAT SERDE                                   |
|   'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'  |
| WITH SERDEPROPERTIES (                             |
|   'escape.delim'='\\',                             |
|   'field.delim'=';')                               |
| STORED AS INPUTFORMAT                              |
|   'org.apache.hadoop.mapred.TextInputFormat'       |
| OUTPUTFORMAT                                       |
|   'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat' |
| TBLPROPERTIES (                                    |
|   'bucketing_version'='2')                         |
+----------------------------------------------------+
25 rows selected (0.061 seconds)
