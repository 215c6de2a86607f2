"""What Python callers get back."""

from typing import Any, Self

import msgspec

from dartlab.base.errors import DartLabError
from dartlab.research.result import AskResult


class Fields(dict[str, Any]):
    """A JSON object whose keys are attributes too: `quality.status` or `quality["status"]`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"There is no field {name!r}. The fields: {', '.join(self)}.") from None


def as_fields(value: Any) -> Any:
    def wrap(plain: Any) -> Any:
        if isinstance(plain, dict):
            return Fields({key: wrap(item) for key, item in plain.items()})
        return [wrap(item) for item in plain] if isinstance(plain, list | tuple) else plain

    return wrap(msgspec.to_builtins(value))


class Answer(str):
    """The answer's text, with the result's fields as attributes: status, quality, refs, sessionId, ..."""

    result: Fields

    @classmethod
    def of(cls, result: AskResult) -> Self:
        answer = cls(result.answer)
        answer.result = as_fields(result)
        return answer

    def __getattr__(self, name: str) -> Any:
        if name == "result":  # not set yet, while unpickling
            raise AttributeError(name)
        return getattr(self.result, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.result]

    def __repr__(self) -> str:
        """A notebook shows this, and the text must never be seen without its badge."""
        quality = self.result.quality
        return "\n".join(
            [str(self), "", f"[{quality.status}]", *(f"- {reason}" for reason in quality.reasons)]
        )


class AskError(DartLabError):
    """The run failed. `answer` holds what was written, with the refs gathered so far."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.answer = answer
        self.result = answer.result

    def __repr__(self) -> str:
        return f"AskError({str(self)!r})"

    def __str__(self) -> str:
        written = f"\nWritten before that: {self.answer[:2_000]}" if self.answer else ""
        return f"{self.result.runtimeId} failed: {self.result.error}{written}"
