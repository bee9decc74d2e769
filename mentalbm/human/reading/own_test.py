"""What the importer knows in advance about the files that "Take the test" writes."""

RUN_COLUMN = "mentalbm_run"  # comes first, and marks a file as ours
TRIAL_COLUMN = "trial"
ENCODING = "utf-8-sig"  # the byte-order mark makes Excel show a nickname's accents rightly
ROLE_COLUMNS = {
    "participant": RUN_COLUMN,  # two students may pick the same nickname
    "problem": "problem",
    "practice": "phase",
    "discarded": "discarded",
    "rt": "rt_ms",
    "correct": "correct",
}
