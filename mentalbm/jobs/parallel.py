from mentalbm.jobs.pool import cores as cores  # TEMPORARY
