"""Run every job, or those whose names match, and print the ratios."""

import argparse
import os
import re
import sys
import traceback
from functools import partial

from benchmarks import cluster, limits, report, tables, timing, waits
from benchmarks.jobs import JOBS
from benchmarks.measuring import measure

_SMOKE_ROWS = 1000


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the jobs' names")
    parser.add_argument("--write", action="store_true", help="rewrite the tables in docs/ after each job")
    parser.add_argument("--resume", action="store_true", help="with --write, keep what the last run finished")
    parser.add_argument("--cluster", action="store_true", help="run the cluster's checks instead")
    parser.add_argument("--smoke", action="store_true", help="only see that the jobs run, on tiny tables")
    options = parser.parse_args()
    if options.write and (options.smoke or (options.pattern and not options.resume)):
        parser.error("--write replaces whole tables, so it takes no --smoke, and a pattern needs --resume")
    return options


def main() -> None:
    options = _options()
    # However the packages were installed, a command's warm-up then leaves its bytecode for the timed runs.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(report.BUILD / "bytecode")
    if options.smoke:
        tables.most_rows, timing.runs_once = _SMOKE_ROWS, True
    record, failed = report.Record("cluster" if options.cluster else "benchmarks", options.resume), []
    sections = {"limits": limits.CHECKS, "waits": waits.CHECKS}
    steps = {} if options.cluster else {job.name: ("jobs", partial(_results, job)) for job in JOBS}
    for section, checks in ({"cluster": cluster.CHECKS} if options.cluster else sections).items():
        steps |= {check.__name__: (section, check) for check in checks}
    for name, (section, run) in steps.items():
        if not re.search(options.pattern, name) or (not options.pattern and record.has(section, name)):
            continue
        try:
            rows = list(run())
        except KeyboardInterrupt:
            failed.append(f"{name} and all after it")
            break
        except Exception:  # The other jobs are still worth having.
            traceback.print_exc()
            failed.append(name)
            continue
        print(*report.lines(section, rows), sep="\n", flush=True)
        if options.write:
            record.write(section, name, rows)
    if options.write and "jobs" in record.sections:
        record.plot()
    if failed:
        sys.exit(f"These failed: {'; '.join(failed)}")


def _results(job):
    return [measure(job)]


if __name__ == "__main__":
    main()
