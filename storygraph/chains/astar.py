"""A* over any states that can be compared, so that ties always break the same way."""

import heapq
from collections.abc import Callable, Iterable
from typing import TypeVar

State = TypeVar("State", int, tuple[int, int])
# For a state: each successor, the cost of the step, and a consistent estimate of the cost from there to the goal.
Successors = Callable[[State], Iterable[tuple[State, float, float]]]


def astar(start: State, goal: State, successors: Successors[State]) -> list[State] | None:
    """The cheapest path from `start` to `goal`, or None if there is none."""
    frontier = [(0.0, start)]
    cost = {start: 0.0}
    came_from: dict[State, State] = {}
    settled = set()
    while frontier:
        _, state = heapq.heappop(frontier)
        if state == goal:
            path = [goal]
            while path[-1] != start:
                path.append(came_from[path[-1]])
            return path[::-1]
        if state in settled:
            continue
        settled.add(state)
        for successor, step, estimate in successors(state):
            total = cost[state] + step
            if successor not in settled and total < cost.get(successor, float("inf")):
                cost[successor], came_from[successor] = total, state
                heapq.heappush(frontier, (total + estimate, successor))
    return None
