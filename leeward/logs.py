"""One log format for all of Leeward's processes."""

import logging


def configure(level: str) -> None:
    """Other libraries speak only from warnings up: below that they print URLs, which may hold secrets."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%dT%H:%M:%S%z")
    for package in "leeward", "leeward_workers", "leeward_service", "leeward_cli":
        logging.getLogger(package).setLevel(level.upper())
