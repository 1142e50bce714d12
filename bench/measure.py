"""`measure.py CORES COMMAND...` runs a command on so many cores, and prints what it used as JSON."""

import json
import os
import resource
import subprocess
import sys
import time

cores, *command = sys.argv[1:]
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])

start = time.perf_counter()
subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
seconds = time.perf_counter() - start

usage = resource.getrusage(resource.RUSAGE_CHILDREN)
peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(
    json.dumps({"seconds": seconds, "cpuSeconds": usage.ru_utime + usage.ru_stime, "peakBytes": peak_bytes})
)
