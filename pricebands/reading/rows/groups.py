"""Number a column's values, which are its groups, as they are met."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from pricebands.core.errors import MAX_GROUPS, ColumnError, flag
from pricebands.core.group_names import SavedGroups, clean, folded
from pricebands.core.model import Ints, Mask
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import listed, quoted, say
from pricebands.reading.formats.source import Batch

SIMILAR_GROUPS = NoticeKind("similar_groups", when_quiet=True)


def group_texts(batch: Batch, column: int) -> tuple[list[str], Ints]:
    """Give each different text and each row's, and refuse garbled ones."""
    texts, text_of_row = batch.texts(column)
    for index, text in enumerate(texts):
        if not text.isascii() and any("\udc80" <= character <= "\udcff" for character in text):
            place = batch.place(int((text_of_row == index).argmax()))
            raise ColumnError(
                f"the group on {place} is not readable text. Name the {flag('--encoding')}."
            )
    return texts, text_of_row


class Groups:
    """A column's groups. Names that differ only in case or width take their commonest spelling."""

    def __init__(self, name: str, saved: Iterable[str] = ()) -> None:
        self._name, self._saved = name, SavedGroups(saved)
        self._numbers: dict[str, int] = {}  # by a saved name, or else by a folded one
        self._number_of_text: dict[str, int] = {}
        self._rows: Counter[str] = Counter()  # for each text

    def of(self, batch: Batch, column: int, rows: Mask) -> Ints:
        """Give each of these rows the number of its group."""
        texts, text_of_row = group_texts(batch, column)
        repeats = None if batch.repeats is None else batch.repeats[rows]
        text_of_row = text_of_row if rows.all() else text_of_row[rows]
        numbers = np.zeros(len(texts), dtype=np.intp)
        for index, count in enumerate(np.bincount(text_of_row, repeats).tolist()):
            if count:
                numbers[index] = self._number(texts[index])
                self._rows[texts[index]] += count
        return numbers[text_of_row]

    def _number(self, text: str) -> int:
        if text not in self._number_of_text:
            saved = self._saved.find(text)
            key = folded(text) if saved is None else saved
            self._number_of_text[text] = self._numbers.setdefault(key, len(self._numbers))
            if len(self._numbers) > MAX_GROUPS:
                raise ColumnError(
                    f"column {quoted(self._name)} has more than {MAX_GROUPS:,} groups, which is "
                    "the limit. Give a broader category."
                )
        return self._number_of_text[text]

    def names(self) -> list[str]:
        """List the groups by their numbers."""
        spellings: list[Counter[str]] = [Counter() for _ in self._numbers]
        for text, number in self._number_of_text.items():
            spellings[number][clean(text)] += self._rows[text]
        commonest = [max(sorted(rows), key=rows.__getitem__) for rows in spellings]
        return [self._saved.find(name) or name for name in commonest]

    def spellings(self) -> dict[str, list[str]]:
        """List the other ways in which each group's name is written."""
        names, found = self.names(), defaultdict(set)
        for text, number in self._number_of_text.items():
            if text.strip(" ") != names[number]:
                found[names[number]].add(text.strip(" "))
        return {name: sorted(texts) for name, texts in found.items()}

    def notices(self) -> list[Notice]:
        """Warn of names such as Acme Inc and Acme Inc., which may be one group typed twice."""
        alike = defaultdict(list)
        for name in sorted(self.names()):
            alike[name.rstrip(".") or name].append(name)
        sets = [" / ".join(map(quoted, names)) for names in alike.values() if len(names) > 1]
        message = say(
            "These groups differ only in a full stop, and were kept apart: {groups}. If they are "
            "the same, spell them one way.",
            groups=listed(sets, 3),
        )
        return [SIMILAR_GROUPS.says(message)] if sets else []
