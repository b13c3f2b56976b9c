"""What `bench/stress` runs, once everything is built."""

import sys

import expiry
import guards
import mixed
from report import run_chosen

if __name__ == "__main__":
    sys.exit(not all(run_chosen({"mixed": mixed.run, "expiry": expiry.run, "guards": guards.run})))
