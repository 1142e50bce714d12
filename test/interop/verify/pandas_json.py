"""`python pandas_json.py SOURCE TARGET`: a Parquet file as JSON lines, with pandas' defaults."""

import sys

import pandas as pd

pd.read_parquet(sys.argv[1]).to_json(sys.argv[2], orient="records", lines=True)
