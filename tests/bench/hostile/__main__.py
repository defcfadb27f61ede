"""Honest players beside bad neighbours: `python -m tests.bench.hostile`. Words after it choose rows."""

import sys

from tests.bench.hostile.bugs import BUGS
from tests.bench.hostile.lesson import lesson
from tests.bench.hostile.spoilers import honest_room
from tests.bench.rig import compare, show


def is_wanted(row):
    return not sys.argv[1:] or any(word in row for word in sys.argv[1:])


if __name__ == "__main__":
    if rows := {name: lesson(name) for name in BUGS if is_wanted(name)}:
        show(rows)
    if is_wanted("spoilers"):
        compare(
            {"alone": lambda: honest_room(False), "beside spoilers": lambda: honest_room(True)}, repeats=3
        )
    sys.exit(any(row["got in"] < 25 or row["late turns"] or not row["teacher"] for row in rows.values()))
