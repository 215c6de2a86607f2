"""Most words are the same token wherever they stand, so each is worked out once."""

import re
from collections.abc import Container

from msgspec import Struct

from dartlab.checker.reading.codes import may_open_code
from dartlab.checker.reading.lexer import Lexer, Read, readers_for
from dartlab.checker.reading.lexicon import NEXT_LETTER, Lexicon, Names, vocabulary
from dartlab.checker.reading.tokens import Token

_WORD = re.compile(
    rf"([가-힣]{{1,12}}(?![가-힣'’])|[A-Za-z]{{2,20}}(?=[,.:;]?(?: (?![-($0-9])|$)|(?<=[A-Za-z]{{4}}) ))"
    rf"{NEXT_LETTER.pattern}",
    re.DOTALL,
)
_MOST_REMEMBERED = 20_000


class _Known(Struct, frozen=True, gc=False):
    token: Token
    length: int  # with its particle
    continuations: Container[str]  # the next letters that could make it part of a phrase or a name
    readers: list[Read]  # of periods, numbers and units that may start with it


class RememberingLexer(Lexer):
    def _read_familiar(self, start: int, found: list[Token]) -> int:
        text, names, labels = self._text, self._lexicon.names, self._lexicon.labels
        words, match = names.words, _WORD.match
        while word := match(text, start):
            written, following = word.groups()
            known = words[written] if written in words else _remember(written, names)
            if (
                known is None
                or following.lower() in known.continuations
                or (known.readers and any(read(text, start) for read in known.readers))
                or (labels and labels.at(self._folded, start))
            ):
                break
            token = known.token
            found.append(
                Token(
                    token.kind,
                    token.text,
                    start,
                    start + token.end,
                    token.value,
                    token.particle,
                    token.korean,
                )
            )
            start += known.length
            start += text[start : start + 1] == " "
        return start


class _WordAlone(Lexer):
    depends_on_more = False

    def __init__(self, word: str, names: Names) -> None:
        super().__init__(word, Lexicon(names, self._give_up))

    def _give_up(self, _: object) -> bool:
        self.depends_on_more = True
        return False

    def _starts_known(self, position: int) -> bool:
        return self._give_up(position)


def _remember(word: str, names: Names) -> _Known | None:
    """None if more than the next letter matters."""
    lexer, folded = _WordAlone(word, names), word.lower()
    token = lexer.tokens()[0]
    readers = [read for _, read in readers_for(word[: 2 + word.isascii()])]
    known = None
    if not (lexer.depends_on_more or may_open_code(word) or any(read(word, 0) for read in readers)):
        known = _Known(
            token,
            token.end + len(token.particle),
            vocabulary().letters_after(folded) | names.letters_after(folded),
            readers,
        )
    if len(names.words) >= _MOST_REMEMBERED:
        names.words.clear()
    names.words[word] = known
    return known
