"""Everything a user can cause. Each message names the cause and what to do next."""


class StorygraphError(Exception):
    """The root of this package's errors."""


class InputError(StorygraphError):
    """A file, feed or record cannot be read."""


class UsageError(StorygraphError):
    """An option has an impossible value, or two options contradict each other."""


class StoreError(StorygraphError):
    """The store cannot be opened, read or written."""


class StoreBusy(StoreError):
    """Another process is writing to the store."""


class StoreReadOnly(StoreError):
    """The store may be read but not written."""


class GraphUnfinished(StoreError):
    """A write was committed, but Neo4j's nodes and relationships do not show all of it yet."""


class NotReady(StorygraphError):
    """An earlier step, such as `ingest` or `detect`, has to run first."""


class NotFound(StorygraphError):
    """No story, event, concept or chain goes by that name."""


def require(rules: dict[str, bool]) -> None:
    """Raise a UsageError that states the first rule that does not hold."""
    for rule, holds in rules.items():
        if not holds:
            raise UsageError(f"{rule}.")
