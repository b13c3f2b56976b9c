"""What `bench/run` runs, once everything is built."""

import cold
import dense
import scaling
import warm
from report import run_chosen

if __name__ == "__main__":
    run_chosen({"cold": cold.run, "warm": warm.run, "scaling": scaling.run, "dense": dense.run})
