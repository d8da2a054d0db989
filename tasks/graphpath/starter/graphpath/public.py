"""Cheapest routes through a weighted, directed graph."""


def shortest(graph, src, dst):
    """Return the distance and the path of a cheapest route."""
    if src == dst:
        return 0, []
    best = {src: 0}
    paths = {src: [src]}
    settled = set()
    for _ in graph:
        frontier = [node for node in best if node not in settled]
        if not frontier:
            break
        nearest = min(frontier, key=best.get)
        settled.add(nearest)
        for neighbour, weight in graph[nearest].items():
            total = best[nearest] + weight
            if neighbour not in best:
                best[neighbour] = total
                paths[neighbour] = [neighbour, *paths[nearest]]
    if dst not in best:
        return float("inf"), [dst]
    return best[dst], paths[dst]
