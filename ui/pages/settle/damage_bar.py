"""Lesions by hand: a slider for each kind of damage, and a strip that says the network is hurt."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame

from mentalbm.model.damage import KINDS

from ...style.stylesheet import set_role
from ...widgets.controls import Button, Slider, label
from ...widgets.layouts import hbox, holding, vbox
from ...workspace.settling import Settling


class DamageBar(QFrame):
    """With its sliders put away, it still shows for as long as the network is damaged."""

    def __init__(self, settling: Settling) -> None:
        super().__init__()
        self._settling, self.status = settling, label(wrap=True)
        self.heal = Button("Heal", settling.heal, tip="Undo all the damage (H)")
        tip = "The same amounts, but other units and links are struck"
        self.again = Button("Strike elsewhere", self._strike_elsewhere, tip=tip)
        self.sliders, self._captions = {}, {name: label(role="small") for name in KINDS}
        for name, kind in KINDS.items():
            self.sliders[name] = Slider(kind.label, partial(self._moved, name), kind.help)
            self.sliders[name].setSingleStep(5)
        pairs = (vbox(self._captions[name], self.sliders[name], gap=0) for name in KINDS)
        self._amounts = holding(hbox(*((pair, 1) for pair in pairs), gap=14))
        top = hbox((self.status, 1), self.again, self.heal)
        self.setLayout(vbox(top, self._amounts, margin=(10, 4, 6, 4), gap=2))

    def _moved(self, kind: str, percent: int) -> None:
        self._settling.damage(**{kind: percent / 100})

    def _strike_elsewhere(self) -> None:
        lesion = self._settling.question.lesion
        self._settling.change(lesion=replace(lesion, seed=lesion.seed + 1))

    def refresh(self) -> None:
        lesion, damaging = self._settling.question.lesion, self._settling.question.damaging
        harm = lesion.describe()
        self.setVisible(bool(harm or damaging))
        set_role(self, "warning" if harm else "info")
        self._amounts.setVisible(damaging)
        self.again.setVisible(damaging)
        self.again.setEnabled(bool(lesion.silence or lesion.cut or lesion.noise))
        self.heal.setEnabled(bool(harm))
        status = "Damaged: a copy, not the original." if damaging else f"Damaged copy: {harm}."
        self.status.setText(status if harm else "Intact. Move a slider, or click a hidden unit.")
        for name, kind in KINDS.items():
            self.sliders[name].display(round(100 * getattr(lesion, name)), 100)
            self._captions[name].setText(f"{kind.label} {getattr(lesion, name):.0%}")
