# bare_window.py, frozen and trimmed as MentalBM is on Linux.
import sys
from pathlib import Path

sys.path.insert(0, str(Path(SPECPATH).parents[1]))
from scripts.release import contents

found = Analysis(["bare_window.py"], **contents.TRIMMED)
contents.finish(found)
starter = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name="bare_window")
COLLECT(starter, found.binaries, found.datas, name="bare_window")
