from ui.workspace.extras import Extras


class Counter:
    count = 0

    def saved(self):
        return {"count": self.count} if self.count else {}

    def restore(self, data):
        self.count = int(data.get("count", 0))


def test_a_part_is_saved_restored_and_cleared_with_the_work(window, driver, tmp_path):
    workspace, part = window.workspace, Counter()
    workspace.state.extras.keep("counter", part)
    part.count = 3
    workspace.document.save(tmp_path / "a.mbm")
    driver.wait_until_idle()
    workspace.document.new()
    assert part.count == 0
    workspace.document.open(tmp_path / "a.mbm")
    driver.wait_until_idle()
    assert part.count == 3


def test_data_waits_for_a_part_that_loads_late_and_damage_is_named():
    said, late, damaged = [], Counter(), Counter()
    extras = Extras(said.append)
    extras.keep("damaged", damaged)
    extras.restore({"late": {"count": 2}, "damaged": {"count": "many"}})
    assert extras.saved() == {"late": {"count": 2}}
    extras.keep("late", late)
    assert (late.count, damaged.count) == (2, 0)
    assert len(said) == 1 and "'damaged' is damaged" in said[0]
