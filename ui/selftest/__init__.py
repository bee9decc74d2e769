"""`mentalbm --self-test`. A module here joins it by naming a `driver.Tour` TOUR."""
