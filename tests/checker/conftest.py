from tests.support.checked import invented, invented_folder  # noqa: F401
