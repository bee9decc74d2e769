"""The paper's network on the times tables, beside people who multiplied."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from mentalbm.analysis.curves import Times, match_people
from mentalbm.analysis.statistics import Estimate
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Steps
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Chart, Panel, Series
from mentalbm.lab.conditions import COLUMN_NOTES, COLUMNS, Condition
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import as_supervised, codes_option, networks_option
from mentalbm.lab.people import PEOPLE_AXIS, best_fit, source
from mentalbm.lab.result import Findings, Setup, table
from mentalbm.lab.training import plan, train
from mentalbm.model.earlier.registry import Model
from mentalbm.model.families import create_network
from mentalbm.model.settings import Settings, Value


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    return as_supervised(settings).updated({"operation": "multiplication"})


def _watchable(setup: Setup) -> Iterator[Model]:
    for code in map(setup.code, setup.listed("codes")):
        create = partial(create_network, code, setup.settings)
        yield Model(code.name, code.title, code.theory, create)


def _work(setup: Setup) -> Steps[Findings]:
    (study,) = yield from train([plan(setup, setup.listed("codes"))])
    tables = builtin_tables("multiplication")
    sources = tuple(map(source, tables))
    rows = [Condition.of(report.title_of(c), group, tables[0]) for c, group in study.groups.items()]
    fits = {t: [match_people(each.group.times, t).r() for each in rows] for t in tables}
    cells = (
        [
            each.group.code,
            *each.cells(),
            *(fits[people][place].text() for people in tables),
            each.warning,
        ]
        for place, each in enumerate(rows)
    )
    header = ["code", *COLUMNS, "r with people (typed)", "r with children", "note"]
    return Findings(
        _sentence(rows),
        table(header, cells),
        (_fit_chart(rows, fits), _curves_chart(rows, tables[0])),
        (
            f"{COLUMN_NOTES} Size r covers operands 1 to 9; r with people covers only the "
            "problems that they were given, none of which has a 1.",
            *(each.note for each in sources),
            report.PARTIAL_NOTE,
        ),
        sources,
        warning_column=True,
    )


def _sentence(rows: Sequence[Condition]) -> str:
    each_code = (
        f"The {each.group.code} code learns {report.percent_text(each.right)} of the table, with "
        f"a size r of {report.size_r_text(each.summary)}."
        for each in rows
    )
    return f"{' '.join(each_code)} Against adults who typed their answers, {best_fit(rows)}."


def _fit_chart(rows: Sequence[Condition], fits: Mapping[HumanTable, list[Estimate]]) -> Chart:
    codes = [each.group.code for each in rows]

    def panel(title: str, values: Sequence[Estimate], y: Axis) -> Panel:
        series = tuple(
            Series.of(each.label, [value], [place], each.group.code, [each.summary.partial])
            for place, (each, value) in enumerate(zip(rows, values, strict=True))
        )
        return Panel("dots", title, report.code_axis(codes), y, series)

    size = panel("Size effect", [each.summary.size_r for each in rows], report.SHORT_SIZE_R_AXIS)
    people = (panel(t.title, values, PEOPLE_AXIS) for t, values in fits.items())
    return Chart("Multiplication: networks against people", (size, *people))


def _curves_chart(rows: Sequence[Condition], people: HumanTable) -> Chart:
    networks = tuple(
        report.curve_series(
            m.label, match_people(m.group.times, people).model, m.summary.partial, m.group.code
        )
        for m in rows
    )
    theirs = (replace(report.curve_series(people.title, Times.of_people(people)), people=True),)
    x = Axis("Sum of the operands")
    return Chart(
        "Reaction times on the same problems",
        (
            Panel("lines", "Networks", x, Axis("Reaction time (steps)"), networks),
            Panel("lines", people.title, x, Axis("Reaction time (ms)"), theirs),
        ),
    )


EXPERIMENT = Experiment(
    name="multiplication",
    order=100,
    title="Multiplication",
    question="Does the account of addition carry over to the times tables?",
    method="The network is taught the answers to the 81 products, since reading the table teaches "
    "it only part of them. Its reaction times are compared with those of adults and of children. "
    "By default there is one code of each kind.",
    options=(codes_option("numerosity", "symbolic", "bar"), networks_option(10)),
    work=_work,
    prepare=_prepare,
    watchable=_watchable,
)
