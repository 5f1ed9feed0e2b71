"""Run every job, or those whose names match, and print the ratios."""

import argparse
import compileall
import re

import gaintree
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
    compileall.compile_dir(gaintree.__path__[0], quiet=2)  # As pip does, and has for the peers.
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
