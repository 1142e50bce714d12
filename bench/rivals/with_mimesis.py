"""The columns of workloads/people.json as CSV, a file a process: `python with_mimesis.py ROWS PROCESSES FOLDER`."""

import sys
from multiprocessing import Pool
from pathlib import Path

from mimesis import Address, Finance, Internet, Person, Text

DOMAINS = ["example.com", "example.net", "example.org"]
rows, processes, folder = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])


def write_part(part):
    person, finance, address = Person(seed=part), Finance(seed=part), Address(seed=part)
    internet, text = Internet(seed=part), Text(seed=part)
    with open(folder / f"part-{part}.csv", "w", encoding="utf-8") as file:
        for _ in range(rows // processes):
            fields = (
                person.full_name(),
                person.email(domains=DOMAINS),
                finance.company(),
                address.city(),
                address.country(),
                internet.url(),
                text.sentence(),
            )
            file.write('"' + '","'.join(fields) + '"\n')


if __name__ == "__main__":
    with Pool(processes) as pool:
        pool.map(write_part, range(processes))
