"""Every group of routes."""

from dartlab.server.routes import answers, ask, data, outcomes, runtimes, sessions

ROUTES = tuple(module.routes for module in (ask, runtimes, sessions, outcomes, data, answers))
