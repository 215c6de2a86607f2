"""Question templates: the bundled ones, and the user's Markdown files in `$DARTLAB_HOME/templates`."""

import re
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from dartlab.base.errors import UsageError
from dartlab.base.files import write_atomically
from dartlab.base.home import home
from dartlab.research.result import AskRequest

MAX_TEMPLATE_BYTES = 16 * 1024
_NAME = re.compile(r"\w[\w -]{0,59}")
_KOREAN_COMPANY = re.compile(r"[가-힣]|^\d[\dA-Z]{5}$")
_HEADING = re.compile(r"^[ \t]*(?:#{1,6} .*|(?:[-*] |\d+\. )?\*\*.+?\*\*)", re.MULTILINE)


class Template(msgspec.Struct, frozen=True, rename="camel"):
    name: str
    title: str
    guidance: str
    title_ko: str = ""
    question: str = ""  # asked when the user gives only a company
    question_ko: str = ""
    sections: tuple[tuple[str, str], ...] = ()  # English, Korean
    extends: str = ""

    @property
    def text(self) -> str:
        if not self.sections:
            return self.guidance
        headings = "; ".join(f"{english} / {korean}" for english, korean in self.sections)
        return f"{self.guidance}\nUse exactly these ## headings, in the question's language: {headings}."

    def missing_sections(self, answer: str) -> list[str]:
        headings = [_letters(heading) for heading in _HEADING.findall(answer)]
        names = [_letters(name) for section in self.sections for name in section]
        # "Thesis" is part of other headings, so each heading counts for the longest name that it holds.
        present = {
            max((name for name in names if name in heading), key=len, default="") for heading in headings
        }
        return [section[0] for section in self.sections if not present & set(map(_letters, section))]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


@cache
def _bundled() -> dict[str, Template]:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    found: dict[str, Template] = {}
    for template in msgspec.toml.decode(text, type=dict[str, list[Template]])["template"]:
        if base := found.get(template.extends):
            template = replace(
                template,
                question=base.question,
                question_ko=base.question_ko,
                guidance=f"{base.guidance} {template.guidance}",
                sections=base.sections + template.sections,
            )
        found[template.name] = template
    return found


def _own_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((home() / "templates").glob("*.md"))}


def read_guidance(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEMPLATE_BYTES:
            raise UsageError(f"{path} is over a template's limit of {MAX_TEMPLATE_BYTES:,} bytes.")
        return path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def templates() -> list[Template]:
    return [find_template(name) for name in _bundled() | _own_files()]


def find_template(name: str) -> Template:
    own = _own_files()
    if name in _bundled():
        return _bundled()[name]
    if name in own:
        return Template(name, name, read_guidance(own[name]))
    raise UsageError(f"There is no template {name!r}. Choose from: {', '.join(_bundled() | own)}.")


def save_template(name: str, guidance: str) -> Path:
    if not _NAME.fullmatch(name) or name in _bundled():
        raise UsageError(
            f"{name!r} cannot name a template. Use letters, digits, spaces and hyphens, and none of: "
            f"{', '.join(_bundled())}."
        )
    if not 0 < len(guidance.strip().encode()) <= MAX_TEMPLATE_BYTES:
        raise UsageError(f"A template needs some text, and at most {MAX_TEMPLATE_BYTES:,} bytes of it.")
    path = home() / "templates" / f"{name}.md"
    write_atomically(path, guidance.strip())
    return path


def with_question(request: AskRequest) -> AskRequest:
    """A template and a company make a question, in the language that the company was named in."""
    if not request.template:
        return request
    template, company = find_template(request.template), request.context.company
    if request.question.strip() or not template.question:
        return request
    if not company:
        raise UsageError(f"The template {template.name} needs a company or a question.")
    question = template.question_ko if _KOREAN_COMPANY.search(company) else template.question
    return replace(request, question=question.format(company=company))
