"""The tables of a periodic report that are not statements: audit opinions, dividends, share counts."""
