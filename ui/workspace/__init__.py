"""The one owner of state. Every user action is a named method on one of its parts.

Pages observe the workspace and never each other. Methods refuse bad input with InputError.
"""

from .core import Workspace

__all__ = ["Workspace"]
