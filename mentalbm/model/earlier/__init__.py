"""The models that came before the paper's, each a kind of `protocol.Network`."""
