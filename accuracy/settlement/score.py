"""Score `crossfoot settlement ask` on a batch of questions: python accuracy/settlement/score.py [BATCH.csv]

Questions are model-written and model-labelled. `expected` lists the articles that would each be a right answer, or says
`nearest` (about settlement, but no article covers it) or `declined` (about something else).
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from crossfoot.settlement import ask

HELD_OUT = Path(__file__).with_name("held-out.csv")


def outcome(question, expected):
    """`wrong` is an answer given as if it were the one. `missed` is any other failure, which says that it is none."""
    answer = ask(question)
    if answer.coverage == "article":
        return "right" if set(answer.articles) & set(expected.split()) else "wrong"
    return "right" if answer.coverage == expected else "missed"


def main(path):
    with path.open(encoding="utf-8", newline="") as stream:
        cases = [(case["question"], case["expected"]) for case in csv.DictReader(stream)]
    counts = {kind: Counter() for kind in ("article", "nearest", "declined", "all")}
    for question, expected in cases:
        result = outcome(question, expected)
        for kind in (expected if expected in counts else "article", "all"):
            counts[kind][result] += 1
        if result != "right":
            answer = ask(question)
            print(f"{result:<7}{question}  [{expected}] got {answer.coverage} {' '.join(answer.articles)}")
    for kind, count in counts.items():
        print(f"{kind:<9}{count['right']} of {count.total()} right, {count['wrong']} wrong, {count['missed']} missed")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else HELD_OUT)
