"""Commands that are printed for the reader to paste."""

import os
import shlex
from subprocess import list2cmdline


def shell_word(text: object, windows: bool = os.name == "nt") -> str:
    """One argument. cmd.exe takes single quotes literally, and splits at & and its like outside double ones."""
    if not windows:
        return shlex.quote(str(text))
    word = list2cmdline([str(text)])
    return f'"{word}"' if set(word) & set("&|<>^(),;=") and not word.startswith('"') else word
