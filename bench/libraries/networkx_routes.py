"""NetworkX: builds a road network, then finds its routes, hubs and districts."""
import random
import sys

import networkx as nx


def main(scale: float) -> None:
    rng = random.Random(1)
    for _ in range(max(1, int(4 * scale))):
        roads = nx.connected_watts_strogatz_graph(400, 6, 0.1, seed=rng)
        for _, _, road in roads.edges(data=True):
            road["weight"] = rng.randint(1, 20)
        lengths = [sum(nx.single_source_dijkstra_path_length(roads, town).values()) for town in range(0, 400, 10)]
        hubs = nx.betweenness_centrality(roads, k=30, seed=rng)
        districts = nx.community.louvain_communities(roads, seed=rng)
        tree = nx.minimum_spanning_tree(roads)
        flow = nx.maximum_flow_value(roads, 0, 200, capacity="weight")
        print(sum(lengths), max(hubs, key=hubs.get), len(districts), tree.size("weight"), flow, f"{nx.average_clustering(roads):.6f}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)
