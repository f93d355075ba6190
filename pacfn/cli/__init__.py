"""The command: arguments, progress and files. All of pacfn's effects are here."""

import gc


def main() -> None:
    # What is imported lives on, so no collection need walk it: now, later, or at the exit.
    gc.disable()
    from pacfn.cli.app import start

    gc.freeze()
    gc.enable()
    start()
