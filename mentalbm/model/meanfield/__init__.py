"""The paper's mean-field Boltzmann machine."""
