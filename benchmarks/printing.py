"""Print examples/exam.toml for 500 invented students, then for 5,000. Name other class sizes to try those."""

import sys

import pypdfium2
from invented_class import EXAMPLES, course, run

if __name__ == "__main__":
    first = None
    for students in map(int, sys.argv[1:] or (500, 5000)):
        with course(students) as folder:
            run("assignment", "publish", "games", EXAMPLES / "exam.toml")
            for flags in ([], ["--solutions"])[: 1 if first else 2]:
                timed = run(
                    "assignment", "print", "games", "exam", "--out", pdf := folder / "exam.pdf", *flags
                )
                first = first or timed
                size = f"{len(pypdfium2.PdfDocument(pdf)):,} pages, {pdf.stat().st_size >> 20} MB"
                ratio = f"{timed.seconds / first.seconds:.1f} times the first"
                print(f"{students:,} papers {' '.join(flags)}({size}): {timed}; {ratio}", flush=True)
