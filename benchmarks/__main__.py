"""Run every job, or those whose names match, and print the ratios."""

import argparse
import re

from benchmarks import limits, report
from benchmarks.jobs import JOBS
from benchmarks.measuring import measure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the jobs' names")
    parser.add_argument("--write", action="store_true", help="also rewrite the tables and plot in docs/")
    options = parser.parse_args()
    if options.write and options.pattern:
        parser.error("--write replaces the whole table, so it takes no pattern")
    results, facts = [], []
    for job in JOBS:
        if re.search(options.pattern, job.name):
            results.append(measure(job))
            print(report.job_row(results[-1]), flush=True)
    for check in limits.CHECKS:
        if re.search(options.pattern, check.__name__):
            for fact in check():
                facts.append(fact)
                print(report.row(fact), flush=True)
    if options.write:
        report.write(results, facts)


if __name__ == "__main__":
    main()
