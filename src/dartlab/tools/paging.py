"""The size limit of a tool's result. Agent CLIs cut longer ones in the middle, without saying so."""

MAX_RESULT_BYTES = 8_000


def size(text: str) -> int:
    return len(text.encode())


def cut(text: str, limit: int) -> str:
    return text.encode()[:limit].decode(errors="ignore")


def fitted(text: str, limit: int = MAX_RESULT_BYTES) -> str:
    """The last resort for text that has no pages."""
    if size(text) <= limit:
        return text
    kept = cut(text, limit - 80)
    kept = kept.rpartition("\n")[0] or kept  # half a line could end in half a number
    return f"{kept}\n[{size(text) - size(kept):,} more bytes were left out. Ask for less.]"
