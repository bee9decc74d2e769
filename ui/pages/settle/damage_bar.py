"""Lesions by hand: a slider for each kind of damage, and a strip that says the network is hurt."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from mentalbm.model.damage import KINDS

from ...style.stylesheet import set_role
from ...widgets.controls import Button, label, slider
from ...widgets.layouts import hbox, holding, vbox
from ...workspace import Workspace

_KEY_STEP = 5  # percent


class DamageBar(QFrame):
    """With its sliders put away, it still shows for as long as the network is damaged."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._state, self._settling = workspace.state, workspace.settling
        self.status = label(wrap=True)
        self.heal = Button("Heal", self._settling.heal, tip="Undo all the damage (H)")
        tip = "The same amounts, but other units and links are struck"
        self.again = Button("Strike elsewhere", self._settling.strike_elsewhere, tip=tip)
        self.sliders = {
            name: slider(kind.label, partial(self._moved, name), kind.help)
            for name, kind in KINDS.items()
        }
        self._captions = {name: label(role="small") for name in KINDS}
        for amount in self.sliders.values():
            amount.setMaximum(100)
            amount.setSingleStep(_KEY_STEP)
        pairs = (vbox(self._captions[name], self.sliders[name], gap=0) for name in KINDS)
        self._amounts: QWidget = holding(hbox(*((pair, 1) for pair in pairs), gap=14))
        layout = vbox(hbox((self.status, 1), self.again, self.heal), self._amounts, gap=2)
        layout.setContentsMargins(10, 4, 6, 4)
        self.setLayout(layout)

    def _moved(self, kind: str, percent: int) -> None:
        self._state.attempt(partial(self._settling.damage, **{kind: percent / 100}))

    def refresh(self) -> None:
        settling = self._settling
        lesion, hurt = settling.lesion, settling.is_damaged
        self.setVisible(settling.can_damage and (hurt or settling.damaging))
        set_role(self, "warning" if hurt else "info")
        self._amounts.setVisible(settling.damaging)
        self.again.setVisible(settling.damaging)
        self.again.setEnabled(bool(lesion.silence or lesion.cut or lesion.noise))
        self.heal.setEnabled(hurt)
        if not hurt:
            self.status.setText("Intact. Move a slider, or click a hidden unit.")
        elif settling.damaging:
            self.status.setText("Damaged: a copy, not the original.")
        else:
            self.status.setText(f"Damaged copy: {lesion.describe()}.")
        for name, kind in KINDS.items():
            self.sliders[name].display(round(100 * getattr(lesion, name)))
            self._captions[name].setText(f"{kind.label} {getattr(lesion, name):.0%}")
