"""The branches of a storyline: where its events part into lines that each go on."""

FEWEST_EVENTS, LEAST_SHARE = 3, 0.08  # of a branch, and its share of the storyline's stories


def branches(parents: list[int], sizes: list[int]) -> list[int]:
    """Each event's branch, where 0 is the main line. A parent is an earlier place in the list, or -1.

    The child with most stories after it carries on its parent's line, and so does any that leads to little.

    >>> branches([-1, 0, 0, 1, 2, 3, 4], [9, 5, 2, 5, 2, 5, 2])
    [0, 0, 1, 0, 1, 0, 1]
    """
    stories, events, heaviest = list(sizes), [1] * len(sizes), dict[int, int]()
    for event, parent in reversed(list(enumerate(parents))):
        if parent not in heaviest or stories[event] >= stories[heaviest[parent]]:
            heaviest[parent] = event
        if parent >= 0:
            stories[parent] += stories[event]
            events[parent] += events[event]
    found: list[int] = []
    latest, least_stories = 0, LEAST_SHARE * sum(sizes)
    for event, parent in enumerate(parents):
        parts = event != heaviest[parent] and events[event] >= FEWEST_EVENTS and stories[event] >= least_stories
        latest += parts
        found.append(latest if parts else found[parent] if parent >= 0 else 0)
    return found
