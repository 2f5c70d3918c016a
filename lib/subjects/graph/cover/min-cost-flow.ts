export interface Arc {
  from: number;
  to: number;
  /** A whole number of 0 or more. */
  cost: number;
}

/**
 * The cheapest flow on each arc that takes every node's surplus to the nodes with a negative one. Arcs have no
 * capacity, and the network must be strongly connected. Each round prices the nodes by their distance from a
 * surplus, and then sends all that it can along arcs that are free at those prices, by Dinic's algorithm.
 * It gives up once the cost is sure to pass `limit`.
 */
export function minCostFlow(
  surplus: readonly number[],
  arcs: readonly Arc[],
  limit: number,
): number[] | undefined {
  const network = new Residual([...surplus], arcs);
  for (let sources = network.sources(); sources.length > 0; sources = network.sources()) {
    network.reprice(sources);
    // By duality, no flow costs less than this.
    if (surplus.reduce((sum, amount, node) => sum - amount * (network.price[node] as number), 0) > limit)
      return undefined;
    while (network.sendAlongFreeEdges());
  }
  return arcs.map((_, index) => network.room[2 * index + 1] as number);
}

/** Arc `i` is edge `2i`, and edge `2i + 1` takes its flow back. */
class Residual {
  readonly room: Float64Array;
  private readonly target: Int32Array;
  private readonly cost: Float64Array;
  readonly price: Float64Array;
  private readonly edgesFrom: number[][];

  constructor(
    private readonly surplus: number[],
    arcs: readonly Arc[],
  ) {
    this.room = new Float64Array(2 * arcs.length);
    this.cost = new Float64Array(2 * arcs.length);
    this.target = new Int32Array(2 * arcs.length);
    this.price = new Float64Array(surplus.length);
    this.edgesFrom = surplus.map(() => []);
    arcs.forEach(({ from, to, cost }, index) => {
      this.room[2 * index] = Infinity;
      this.cost.set([cost, -cost], 2 * index);
      this.target.set([to, from], 2 * index);
      this.edgesFrom[from]?.push(2 * index);
      this.edgesFrom[to]?.push(2 * index + 1);
    });
  }

  sources(): number[] {
    return [...this.surplus.keys()].filter((node) => (this.surplus[node] as number) > 0);
  }

  /** Afterwards, a shortest path from the sources to any node is free. */
  reprice(sources: number[]): void {
    const distance = new Float64Array(this.price.length).fill(Infinity);
    for (const node of sources) distance[node] = 0;
    // Dijkstra's algorithm, with a bucket for each distance, as few distances wait at a time. The nearest is last.
    const buckets = [{ far: 0, nodes: [...sources] }];
    for (let bucket = buckets.at(-1); bucket; buckets.pop(), bucket = buckets.at(-1)) {
      for (const node of bucket.nodes) {
        if (distance[node] !== bucket.far) continue;
        for (const edge of this.edgesFrom[node] as number[]) {
          const [next, far] = [this.target[edge] as number, bucket.far + this.pricedCost(node, edge)];
          if (far >= (distance[next] as number)) continue;
          distance[next] = far;
          const place = buckets.findLastIndex((other) => other.far >= far);
          if (buckets[place]?.far === far) buckets[place].nodes.push(next);
          else buckets.splice(place + 1, 0, { far, nodes: [next] });
        }
      }
    }
    distance.forEach((extra, node) => ((this.price[node] as number) += extra));
  }

  /** Says whether anything could be sent. */
  sendAlongFreeEdges(): boolean {
    const sources = this.sources();
    const level = this.levelsFrom(sources);
    const tried = new Int32Array(level.length);
    let sent = false;
    for (const source of sources) {
      const path: number[] = [];
      let node = source;
      while ((this.surplus[source] as number) > 0) {
        if ((this.surplus[node] as number) < 0) {
          this.send(source, path.splice(0), node);
          [node, sent] = [source, true];
          continue;
        }
        const edge = this.edgesFrom[node]?.[tried[node] as number];
        if (edge === undefined) {
          const back = path.pop();
          if (back === undefined) break;
          node = this.target[back ^ 1] as number;
          (tried[node] as number) += 1;
        } else if (
          level[this.target[edge] as number] === (level[node] as number) + 1 &&
          this.pricedCost(node, edge) === 0
        ) {
          path.push(edge);
          node = this.target[edge] as number;
        } else (tried[node] as number) += 1;
      }
    }
    return sent;
  }

  private pricedCost(from: number, edge: number): number {
    if (this.room[edge] === 0) return Infinity;
    return (
      (this.cost[edge] as number) +
      (this.price[from] as number) -
      (this.price[this.target[edge] as number] as number)
    );
  }

  private levelsFrom(sources: number[]): Int32Array {
    const level = new Int32Array(this.price.length).fill(-1);
    const queue = [...sources];
    for (const node of sources) level[node] = 0;
    for (const node of queue) {
      for (const edge of this.edgesFrom[node] as number[]) {
        const next = this.target[edge] as number;
        if (level[next] !== -1 || this.pricedCost(node, edge) !== 0) continue;
        level[next] = (level[node] as number) + 1;
        queue.push(next);
      }
    }
    return level;
  }

  private send(source: number, path: number[], sink: number): void {
    const wanted = Math.min(this.surplus[source] as number, -(this.surplus[sink] as number));
    const amount = path.reduce((least, edge) => Math.min(least, this.room[edge] as number), wanted);
    for (const edge of path) {
      (this.room[edge] as number) -= amount;
      (this.room[edge ^ 1] as number) += amount;
    }
    (this.surplus[source] as number) -= amount;
    (this.surplus[sink] as number) += amount;
  }
}
