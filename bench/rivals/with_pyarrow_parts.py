"""NumPy with PyArrow and a file for each core, the only way in which it encodes on both."""

from concurrent.futures import ThreadPoolExecutor

from job import GROUP_ROWS, THREADS, arguments
from numpy_data import TABLES, group
from with_pyarrow import write

workload, rows, file_format, path = arguments()


def write_part(part):
    starts = range(0, rows, GROUP_ROWS)[part::THREADS]
    write((group(TABLES[workload], start, rows) for start in starts), file_format, f"{path}.{part}")


with ThreadPoolExecutor(THREADS) as pool:
    list(pool.map(write_part, range(THREADS)))
