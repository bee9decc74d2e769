"""The slider that goes back through the live network's checkpoints."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from ..widgets.controls import Slider, label
from ..widgets.layouts import hbox
from ..workspace.training import Training


class Rewind(QWidget):
    def __init__(self, training: Training) -> None:
        super().__init__()
        self._training, self._epoch = training, label()
        tip = "See the network at an earlier round (epoch)"
        self.slider = Slider("Rewind training", self._moved, tip)
        self.setLayout(hbox(label("Rewind"), (self.slider, 1), self._epoch))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def _moved(self, index: int) -> None:
        checkpoints = self._training.history.checkpoints
        self._training.rewind(checkpoints[min(index, len(checkpoints) - 1)].epoch)

    def refresh(self) -> None:
        history, network = self._training.history, self._training.network
        epochs = [checkpoint.epoch for checkpoint in history.checkpoints]
        self.slider.display(epochs.index(network.epoch), len(epochs) - 1)
        self.slider.setEnabled(len(epochs) > 1)
        metrics = self._epoch.fontMetrics()  # at a fixed size, new text needs no new layout
        self._epoch.setFixedSize(metrics.horizontalAdvance("round 00000"), metrics.height())
        self._epoch.setText(f"round {network.epoch}")
