"""Networks, losses, cohorts and evaluation: the only code that imports torch."""
