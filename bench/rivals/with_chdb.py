"""chDB, which is ClickHouse in a Python process."""

import chdb

from chdb_data import QUERIES
from job import GROUP_ROWS, THREADS, arguments

FORMATS = {"arrow": "Arrow", "avro": "Avro", "orc": "ORC", "parquet": "Parquet"}
SETTINGS = f"""
    max_threads = {THREADS},
    max_block_size = 16384,
    output_format_arrow_compression_method = 'none',
    output_format_avro_codec = 'snappy',
    output_format_orc_compression_method = 'snappy',
    output_format_parquet_compression_method = 'snappy',
    output_format_parquet_row_group_size = {GROUP_ROWS},
    output_format_parquet_max_dictionary_size = 8192,
    output_format_parquet_write_bloom_filter = 0,
    output_format_parquet_write_page_index = 0,
    output_format_parquet_write_checksums = 0"""

workload, rows, file_format, path = arguments()
quoted_path = path.replace("\\", "\\\\").replace("'", "\\'")
target = f"INTO OUTFILE '{quoted_path}' FORMAT {FORMATS[file_format]}"
query = QUERIES[workload](rows)
if (workload, file_format) == ("events", "orc"):
    # Its ORC writer refuses a UUID, stores bytes as invalid text, and stores an enum as its number.
    query = f"SELECT * REPLACE (toString(session) AS session, toString(status) AS status) FROM ({query})"
chdb.query(f"{query} {target} SETTINGS {SETTINGS}")
