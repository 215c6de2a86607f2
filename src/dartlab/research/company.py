"""The library's Company, which cannot import this layer, with `.ask` added."""

from typing import Any

from dartlab.library import company


class Company(company.Company):
    __doc__ = company.Company.__doc__

    def ask(self, question: str, **options: Any) -> Any:
        """Ask about this company. It takes the options of `dartlab.ask`, and returns what that does."""
        from dartlab.research.asking import ask

        return ask(question, stockCode=self.entity.id, **options)
