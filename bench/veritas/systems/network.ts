import { type World } from './world';

export const STEP_SECONDS = 20;
const RETRY_SECONDS = 0.8;
const MAX_ATTEMPTS = 4;

export interface Mirror {
  x: number;
  y: number;
  /** A passive mirror takes copies, and no new writes. */
  active: boolean;
  downFor: number;
  /** Seconds of work in this step. */
  busy: number;
  megabytes: number;
}

export interface Link {
  ends: [Mirror, Mirror];
  length: number;
  downFor: number;
  /** Seconds of sending in this step, for which later messages wait. */
  busy: number;
}

export interface Message {
  megabytes: number;
  step: number;
  holders: Set<Mirror>;
}

export interface Arrival {
  seconds: number;
  hops: number;
}

export type Topology = 'tree' | 'redundant' | 'complete';

const noTraffic = (): Record<
  'sent' | 'megabytes' | 'dropped' | 'delayed' | 'corrupted' | 'storedCorrupt',
  number
> => ({
  sent: 0,
  megabytes: 0,
  dropped: 0,
  delayed: 0,
  corrupted: 0,
  storedCorrupt: 0,
});

/** Mirrors, a link between every two, and the overlay of links that are in use. */
export class Network {
  readonly mirrors: Mirror[];
  /** The shortest first. */
  readonly links: Link[];
  overlay: Link[] = [];
  traffic = noTraffic();

  constructor(private readonly world: World) {
    this.mirrors = Array.from({ length: 15 }, (_, at) => ({
      x: (at % 5) + world.between(-0.3, 0.3),
      y: Math.floor(at / 5) + world.between(-0.3, 0.3),
      active: true,
      downFor: 0,
      busy: 0,
      megabytes: 0,
    }));
    this.links = this.mirrors
      .flatMap((a, at) =>
        this.mirrors.slice(at + 1).map((b): Link => ({
          ends: [a, b],
          length: Math.hypot(a.x - b.x, a.y - b.y),
          downFor: 0,
          busy: 0,
        })),
      )
      .sort((a, b) => a.length - b.length);
  }

  /** Breaks and repairs links and mirrors. */
  beginStep(): void {
    const { world } = this;
    const linkFailure = world.parameter(0, 0.001, 0.004) + 0.5 * world.sudden('link storm');
    const age = (part: Link | Mirror, failure: number): void => {
      part.busy = Math.max(0, part.busy - STEP_SECONDS);
      if (part.downFor > 0) part.downFor -= 1;
      else if (world.conditions.outages !== false && world.happens(failure))
        part.downFor = Math.round(world.between(2, 8));
    };
    for (const link of this.links) age(link, linkFailure);
    for (const mirror of this.mirrors) age(mirror, world.parameter(1, 0.0001, 0.0005));
    this.traffic = noTraffic();
  }

  isUp(link: Link): boolean {
    return link.downFor === 0 && link.ends.every(({ downFor }) => downFor === 0);
  }

  latency(link: Link): number {
    return (0.1 + 0.2 * link.length) * this.world.season(0.8) * (1 + 8 * this.world.slow('creeping latency'));
  }

  /** Megabytes a second. */
  bandwidth(): number {
    return (
      (this.world.parameter(2, 18, 22) * (1 - 0.9 * this.world.sudden('congestion'))) / this.world.wear(0.3)
    );
  }

  diskSeconds(megabytes: number): number {
    return (0.02 + megabytes / 60) * this.world.wear(0.6) * (1 + 12 * this.world.slow('failing disks'));
  }

  /** A minimum spanning tree by Kruskal's method, with more links at each mirror as the topology asks. */
  connect(topology: Topology): void {
    const degree = { tree: 0, redundant: 3, complete: Infinity }[topology];
    const part = new Map(this.mirrors.map((mirror, at) => [mirror, at]));
    const links = new Map(this.mirrors.map((mirror) => [mirror, 0]));
    this.overlay = this.links.filter((link) => {
      const [a, b] = link.ends.map((end) => part.get(end));
      if (!this.isUp(link) || (a === b && link.ends.every((end) => (links.get(end) ?? 0) >= degree)))
        return false;
      for (const [mirror, label] of part) if (label === b) part.set(mirror, a ?? 0);
      for (const end of link.ends) links.set(end, (links.get(end) ?? 0) + 1);
      return true;
    });
  }

  /** How many groups of working mirrors cannot reach each other. */
  partitions(): number {
    const unseen = new Set(this.mirrors.filter(({ downFor }) => downFor === 0));
    let count = 0;
    for (const first of unseen) {
      count += 1;
      const group = new Set([first]);
      for (const mirror of group) {
        unseen.delete(mirror);
        for (const link of this.overlay)
          if (link.ends.includes(mirror) && this.isUp(link)) link.ends.forEach((end) => group.add(end));
      }
    }
    return count;
  }

  /** Copies a message to every mirror that it can reach, by the quickest links first. */
  spread(message: Message, batching: number): Arrival[] {
    const reached = new Map(
      [...message.holders].map((mirror): [Mirror, Arrival] => [mirror, { seconds: 0, hops: 0 }]),
    );
    const arrivals: Arrival[] = [];
    const untried = new Set(this.overlay.filter((link) => this.isUp(link)));
    for (;;) {
      let next: { link: Link; from: Arrival; to: Mirror; due: number } | undefined;
      for (const link of untried) {
        const [a, b] = link.ends;
        const from = reached.get(a) ?? reached.get(b);
        if (!from || reached.has(a) === reached.has(b)) continue;
        const due = from.seconds + link.length;
        if (!next || due < next.due) next = { link, from, to: reached.has(a) ? b : a, due };
      }
      if (!next) return arrivals;
      untried.delete(next.link);
      const seconds = this.send(next.link, message.megabytes, batching);
      if (seconds === undefined) continue;
      const writing = this.diskSeconds(message.megabytes);
      const arrival = { seconds: next.from.seconds + seconds + writing, hops: next.from.hops + 1 };
      next.to.busy += writing;
      next.to.megabytes += message.megabytes;
      message.holders.add(next.to);
      reached.set(next.to, arrival);
      arrivals.push(arrival);
    }
  }

  /** The seconds that a copy takes over one link, or nothing if every attempt is lost. */
  private send(link: Link, megabytes: number, batching: number): number | undefined {
    const { world, traffic } = this;
    const sending = (megabytes / this.bandwidth()) * batching;
    let seconds = link.busy * 0.1;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      link.busy += sending;
      traffic.sent += 1;
      traffic.megabytes += megabytes;
      seconds += sending + world.noisy(this.latency(link), 0.1);
      if (world.happens(world.parameter(3, 0.02, 0.05))) {
        traffic.delayed += 1;
        seconds += world.noisy(0.4, 0.3);
      }
      if (world.happens(world.parameter(4, 0.01, 0.03) + 0.4 * world.slow('lossy links')))
        traffic.dropped += 1;
      else if (!world.happens(0.005)) return seconds;
      else if (world.sudden('no checksums')) {
        traffic.storedCorrupt += 1;
        return seconds;
      } else traffic.corrupted += 1;
      seconds += RETRY_SECONDS;
    }
    return undefined;
  }
}
