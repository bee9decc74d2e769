"""The models that came before the paper's, each a class behind `protocol.Network`."""
