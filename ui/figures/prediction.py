"""A sketched prediction of the reaction-time curve, and the result over it."""

import math
from dataclasses import replace

import numpy as np

from mentalbm.analysis.prediction import MOST_STEPS, SUMS, Prediction
from mentalbm.analysis.statistics import percent, signed
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.charts import Figure, Plot, Series, code_colour
from mentalbm.model.codes import CODES

from .naming import code_word
from .size_effect import STEPS, size_axis


def closeness(prediction: Prediction) -> str:
    """How the sketch fared, or what it is waiting for."""
    if not prediction.locked:
        return "Not tried yet"
    if not prediction.drawn:
        return "Nothing was sketched before the study started"
    if not prediction.run:
        return "Locked, and waiting for the result"
    if math.isnan(prediction.distance):
        return "The networks have no right answers where you drew"
    text = f"Your sketch is {prediction.distance:.1f} steps off on average"
    if not math.isnan(prediction.likeness):
        text += f"; likeness of shape r = {signed(prediction.likeness)}"
    if prediction.accuracy < PARTIAL_BELOW:
        text += f"; the networks know only {percent(prediction.accuracy)} of the table"
    return text if prediction.final else f"{text} (so far)"


def prediction_figure(prediction: Prediction, cursor: int | None = None) -> Figure:
    """`cursor` is the place in SUMS that the keyboard is at."""
    code, sketch = CODES[prediction.code], prediction.sketch
    series = [Series("Your sketch", SUMS, sketch, "text", "dashed", "hollow")]
    if prediction.run:
        colour = code_colour(code)
        series.append(Series(code.title, SUMS, prediction.result, colour, marker="filled"))
    if cursor is not None and not prediction.locked:
        here = slice(cursor, cursor + 1)
        series.append(Series("", SUMS[here], sketch[here], "accent", "none", "large", derived=True))
    top = float(np.nanmax([MOST_STEPS, *prediction.result]))
    blank = not (prediction.drawn or prediction.locked)
    plot = Plot(
        f"{prediction.title}: how long does {code_word(code)} take for each sum?",
        replace(size_axis("sum"), span=(int(SUMS[0]), int(SUMS[-1]))),
        replace(STEPS, span=(0, top)),
        series,
        note=closeness(prediction),
        end_labels=bool(prediction.run),
        headline=bool(prediction.run),
        hint="Drag across here to draw your curve, or use the arrow keys" if blank else "",
    )
    description = f"{plot.title} {plot.note}."
    return Figure(
        "prediction", plot.title, description, plot, prediction.run, caveat=prediction.caveat
    )
