"""Most Korean words are the same token wherever they stand, so each is worked out once."""

import re
from collections.abc import Container
from functools import lru_cache

from dartlab.checker.reading.lexicon import NEXT_LETTER, Lexicon, Names, vocabulary
from dartlab.checker.reading.tokens import STARTS_A_CODE, Lexer, Token, readers_for

_WORD = re.compile(rf"([가-힣]{{2,12}})(?![가-힣']){NEXT_LETTER.pattern}", re.DOTALL)
_NO_NAMES = Lexicon(Names({}), lambda _: False)


class RememberingLexer(Lexer):
    def _lettered(self, start: int, letter: str) -> Token:
        folded = self._folded
        if (word := _WORD.match(folded, start)) and (alone := _read_alone(word[1])):
            (token, continuations), names, labels = alone, self._lexicon.names, self._lexicon.labels
            if not (
                word[2] in continuations or names.at(folded, start) or (labels and labels.at(folded, start))
            ):
                return Token(token.kind, token.text, start, start + token.end, token.value, token.particle)
        return super()._lettered(start, letter)


class _WordAlone(Lexer):
    looked_further = False

    def _starts_known(self, position: int) -> bool:
        self.looked_further = True
        return False


@lru_cache(maxsize=8192)
def _read_alone(word: str) -> tuple[Token, Container[str]] | None:
    """Its token, and the next letters that could make it part of a phrase. None if more than those matter."""
    if word[0] in STARTS_A_CODE or readers_for(word[:2]):
        return None
    lexer = _WordAlone(word, _NO_NAMES)
    token = lexer.tokens()[0]
    return None if lexer.looked_further else (token, vocabulary().letters_after(word))
