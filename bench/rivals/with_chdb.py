"""chDB, which is ClickHouse in a Python process."""

import chdb

from chdb_data import QUERIES
from job import GROUP_ROWS, THREADS, arguments

FORMATS = {"arrow": "Arrow", "avro": "Avro", "parquet": "Parquet"}
SETTINGS = f"""
    max_threads = {THREADS},
    max_block_size = 16384,
    output_format_arrow_compression_method = 'none',
    output_format_avro_codec = 'snappy',
    output_format_parquet_compression_method = 'snappy',
    output_format_parquet_row_group_size = {GROUP_ROWS},
    output_format_parquet_max_dictionary_size = 8192,
    output_format_parquet_write_bloom_filter = 0,
    output_format_parquet_write_page_index = 0,
    output_format_parquet_write_checksums = 0"""

workload, rows, file_format, path = arguments()
quoted_path = path.replace("\\", "\\\\").replace("'", "\\'")
target = f"INTO OUTFILE '{quoted_path}' FORMAT {FORMATS[file_format]}"
chdb.query(f"{QUERIES[workload](rows)} {target} SETTINGS {SETTINGS}")
