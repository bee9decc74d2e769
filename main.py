"""Starts MentalBM: a command goes to mentalbm.cli, and everything else to the window."""

import gc
import io
import multiprocessing
import os
import sys
from importlib import import_module


def main() -> int:
    # Before NumPy loads: its matrices are too small for BLAS's threads to do anything but spin.
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # a windowed build on Windows
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")

    multiprocessing.freeze_support()  # a frozen app's child processes start here, and never return
    from mentalbm import cli

    arguments = cli.parse(sys.argv[1:])
    if arguments.run:
        return cli.run_command(arguments)
    # A wheel holds this file and ui inside the mentalbm package; a checkout has them beside it.
    gc.disable()  # collecting while so much is loading only slows the start; the app resumes it
    try:
        app = import_module(f"{__package__}.ui.app" if __package__ else "ui.app")
    except ImportError as error:
        if cli.report_missing_library(error):
            return cli.BAD_INPUT
        raise
    return int(app.run(arguments))


if __name__ == "__main__":
    sys.exit(main())
