"""Most words are the same token wherever they stand, so each is worked out once."""

import re
from collections.abc import Container

from msgspec import Struct

from dartlab.checker.reading.codes import may_open_code
from dartlab.checker.reading.lexer import Lexer, Read, readers_for
from dartlab.checker.reading.lexicon import Lexicon, Names, next_letter, vocabulary
from dartlab.checker.reading.tokens import Token

_WORDS = re.compile(  # a few at a time, each with the comma or full stop that closes it
    r"[가-힣][가-힣 ,.]{0,80}(?:(?<=[가-힣])(?![가-힣'’A-Za-z])|(?<=[,.])(?= |\Z))"
    r"|(?:[A-Za-z]{2,20}+(?=[,.:;]?(?: (?![-($0-9])|$)|(?<=[A-Za-z]{4}) )(?:[,.]?(?: |\Z))?){0,12}"
)
_ONE_WORD = re.compile(r"([가-힣]{1,12}|[A-Za-z]+)([,.]?)")
_MARKS = {",": "comma", ".": "end"}
_MOST_REMEMBERED = 20_000


class _Known(Struct, frozen=True, gc=False):
    token: Token
    mark: str  # that closes it, if any
    continuations: Container[str]  # the next letters that could make it part of a phrase or a name
    readers: list[Read]  # of periods, numbers and units that may start with it


class RememberingLexer(Lexer):
    def _read_familiar(self, start: int, found: list[Token]) -> int:
        text, names, labels = self._text, self._lexicon.names, self._lexicon.labels
        words, run = names.words, _WORDS.match(text, start)
        assert run
        for written in run[0].split(" "):
            known = words[written] if written in words else _remember(written, names)
            end = start + len(written)
            if (
                known is None
                or (known.continuations and next_letter(text, end).lower() in known.continuations)
                or (known.readers and self._opens_one(known.readers, start))
                or (labels and labels.at(self._folded, start))
            ):
                return start
            same = known.token
            found.append(
                Token(same.kind, same.text, start, start + same.end, same.value, same.particle, same.korean)
            )
            if known.mark:
                found.append(Token(_MARKS[known.mark], known.mark, end - 1, end))
            start = end + 1
        return run.end()

    def _opens_one(self, readers: list[Read], start: int) -> bool:
        return any(read(self._text, start) for read in readers)


class _WordAlone(Lexer):
    depends_on_more = False

    def __init__(self, word: str, names: Names) -> None:
        super().__init__(word, Lexicon(names, self._give_up))
        self.continuations = vocabulary().letters_after(self._folded) | names.letters_after(self._folded)

    def _give_up(self, _: object) -> bool:
        self.depends_on_more = True
        return False

    def _starts_known(self, position: int) -> bool:
        self.continuations |= vocabulary().letters_after(self._folded[position:])
        return super()._starts_known(position)

    def _starts_a_period(self, position: int) -> bool:
        return self._give_up(position)


def _remember(written: str, names: Names) -> _Known | None:
    if len(names.words) >= _MOST_REMEMBERED:
        names.words.clear()
    alone = _ONE_WORD.fullmatch(written)
    known = names.words[written] = alone and _work_out(alone[1], alone[2], names)
    return known


def _work_out(word: str, mark: str, names: Names) -> _Known | None:
    """None if more than the next letter matters."""
    lexer = _WordAlone(word, names)
    token = lexer.tokens()[0]
    readers = [read for _, read in readers_for(word[: 2 + word.isascii()])]
    is_whole = token.text + token.particle == word and not (
        lexer.depends_on_more or mark in lexer.continuations
    )
    if is_whole and not (may_open_code(word) or any(read(word, 0) for read in readers)):
        return _Known(token, mark, () if mark else lexer.continuations, readers)
    return None
