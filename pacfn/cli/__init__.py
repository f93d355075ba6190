"""The command: arguments, progress and files. All of pacfn's effects are here."""

from pacfn.cli.app import main

__all__ = ["main"]
