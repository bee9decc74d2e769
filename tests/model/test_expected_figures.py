"""Figures that two other implementations of the same equations gave."""

import mentalbm


def test_seed_0_masters_the_table_at_epoch_190(trained):
    assert trained.epoch == 190
    assert trained.recall().accuracy == 1


def test_seed_0_reaction_times(trained):
    steps = trained.recall().steps.tolist()
    assert steps[:9] == [15, 16, 16, 17, 17, 17, 18, 18, 18]
    assert steps[-9:] == [18, 19, 20, 20, 20, 20, 19, 20, 19]


def test_the_answer_is_readable_long_before_it_has_settled(trained):
    trajectory = trained.settle((7, 8, None))
    assert (trajectory.answer, trajectory.readable_at, trajectory.steps) == (15, 5, 19)


def test_the_connected_machine_of_seed_0_needs_no_tutor():
    network = mentalbm.train(preset="connected")
    assert (network.epoch, network.tutored_epochs, network.recall().accuracy) == (400, 0, 1)
    steps = network.recall().steps.tolist()
    assert steps[:9] == [8, 9, 10, 12, 14, 17, 19, 22, 21]
    assert steps[-9:] == [22, 21, 23, 24, 25, 25, 25, 23, 19]
