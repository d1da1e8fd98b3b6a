"""Tracebacks in which an exception's message stays on one line, so that it cannot forge another."""

from traceback import TracebackException

from common.text import printable


def printable_traceback(report: TracebackException) -> str:
    """The report as Python prints it, with whatever it quotes made printable. This changes `report`."""
    pending = [report]
    while pending:
        _escape_message(each := pending.pop())
        pending += filter(None, (each.__cause__, each.__context__, *(each.exceptions or ())))
    return "\n".join(map(printable, "".join(report.format()).rstrip("\n").split("\n")))


def _escape_message(report: TracebackException) -> None:
    if isinstance(notes := getattr(report, "__notes__", None), list | tuple):
        vars(report)["__notes__"] = [f"    {printable(note)}" for note in notes if isinstance(note, str)]
    lines = [printable(line.removesuffix("\n")) + "\n" for line in report.format_exception_only()]
    vars(report)["format_exception_only"] = lambda **_: iter(lines)  # which `format` calls
