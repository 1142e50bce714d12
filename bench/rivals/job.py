"""What every rival is asked to do: `python RIVAL.py WORKLOAD ROWS FORMAT PATH`."""

import sys

THREADS = 2
GROUP_ROWS = 131072
WIDE_COLUMNS = 100
STATUSES = ["NEW", "PAID", "PACKED", "SHIPPED", "DELIVERED", "RETURNED"]
FIRST_DAY = 18262  # 2020-01-01
DAYS = 1827
MICROSECONDS_PER_DAY = 86_400_000_000


def arguments():
    workload, rows, file_format, path = sys.argv[1:]
    return workload, int(rows), file_format, path
