import { poisson } from './distributions';
import { Network, STEP_SECONDS, type Arrival, type Message, type Topology } from './network';
import { average, total, utility, World, type Conditions, type Reading } from './world';

export const MIRRORING_STEPS = 300;
const DISK_MEGABYTES = 40_000;
const CALM_STEPS = 15;

/** Remote data mirroring: every write must reach every mirror. It changes its topology, protocol and mirrors' states. */
export class Mirroring {
  private readonly world: World;
  private readonly network: Network;
  private topology: Topology = 'tree';
  private protocol: 'synchronous' | 'asynchronous' = 'synchronous';
  private pending: Message[] = [];
  private calm = 0;
  private written = 0;

  constructor(conditions: Conditions) {
    this.world = new World(conditions, MIRRORING_STEPS);
    this.network = new Network(this.world);
    this.network.connect(this.topology);
  }

  step(): Reading {
    const { world, network } = this;
    network.beginStep();
    const fresh = this.insertMessages();
    const batching = this.protocol === 'asynchronous' ? 0.6 : 1;
    const spreads = this.pending.map((message) => network.spread(message, batching));
    this.pending = this.pending.filter(({ holders }) => holders.size < network.mirrors.length);
    const reading = this.monitor(fresh, spreads.slice(spreads.length - fresh.length));
    this.adapt(reading);
    world.step += 1;
    return reading;
  }

  private insertMessages(): Message[] {
    const { world, network } = this;
    const origins = network.mirrors.filter(({ active, downFor }) => active && downFor === 0);
    // Scheduled writes, and some that come unannounced.
    const count =
      Math.round(world.parameter(5, 7, 9) * world.wear(0.7)) + poisson(1, world.conditions.random);
    const fresh = Array.from({ length: count }).flatMap((): Message[] => {
      const origin = origins[Math.floor(world.between(0, origins.length))];
      const megabytes = world.noisy(world.parameter(6, 3.6, 4.4) * world.wear(0.5), 0.15);
      if (origin) origin.megabytes += megabytes;
      return origin ? [{ megabytes, step: world.step, holders: new Set([origin]) }] : [];
    });
    this.written += fresh.length;
    this.pending.push(...fresh);
    return fresh;
  }

  private monitor(fresh: Message[], spreads: Arrival[][]): Reading {
    const { world, network, pending } = this;
    const { mirrors, overlay, traffic } = network;
    const sensed = (value: number): number => world.noisy(value, world.parameter(7, 0.01, 0.03));
    const percent = (count: number): number => (100 * count) / Math.max(1, traffic.sent);
    const reaching = spreads.filter((arrivals) => arrivals.length > 0);
    const times = reaching.map((arrivals) => arrivals.map(({ seconds }) => seconds));
    const diffusions = times.map((seconds) => Math.max(...seconds));
    const firstCopyTime = average(times.map((seconds) => Math.min(...seconds)));
    const messageSize = average(fresh.map(({ megabytes }) => megabytes));
    const latencies = overlay.map((link) => sensed(network.latency(link)));
    const linkLoads = overlay.map(({ busy }) => sensed((100 * busy) / STEP_SECONDS));
    const mirrorLoads = mirrors.map(({ busy }) => sensed((100 * busy) / STEP_SECONDS));
    const diskWriteTime = sensed(network.diskSeconds(messageSize));
    const tariff = world.wear(0.25);
    const measures = {
      diffusionTime: average(diffusions),
      slowestDiffusion: Math.max(0, ...diffusions),
      copyTime: average(times.flat()),
      firstCopyTime,
      writeLatency: diskWriteTime + (this.protocol === 'synchronous' ? firstCopyTime : 0),
      exposure: firstCopyTime * messageSize,
      hops: average(reaching.flat().map(({ hops }) => hops)),
      linkLatency: average(latencies),
      slowestLink: Math.max(0, ...latencies),
      bandwidth: sensed(network.bandwidth()),
      traffic: traffic.megabytes,
      transfers: traffic.sent,
      linkLoad: average(linkLoads),
      busiestLink: Math.max(0, ...linkLoads),
      messagesIn: fresh.length,
      messageSize,
      dropRate: percent(traffic.dropped),
      delayRate: percent(traffic.delayed),
      corruptRate: percent(traffic.corrupted),
      activeLinks: overlay.length,
      failedLinks: network.links.filter(({ downFor }) => downFor > 0).length,
      linkCost: tariff * total(overlay.map(({ length }) => length)),
      trafficCost: (tariff * traffic.megabytes) / 100,
      mirrorLoad: average(mirrorLoads),
      busiestMirror: Math.max(...mirrorLoads),
      diskWriteTime,
      backlog: pending.length,
      activeMirrors: mirrors.filter(({ active, downFor }) => active && downFor === 0).length,
      partitions: network.partitions(),
      workingMirrors: mirrors.filter(({ downFor }) => downFor === 0).length,
      lostMessages: pending.filter(({ holders, step }) => world.step - step > 8 && holders.size < 2).length,
      storedCorrupt: traffic.storedCorrupt,
      oldestMessage: world.step - (pending[0]?.step ?? world.step),
      diskUsed: (100 * Math.max(...mirrors.map(({ megabytes }) => megabytes))) / DISK_MEGABYTES,
      delivered: 100 * (1 - pending.length / Math.max(1, this.written)),
    };
    const cost = measures.linkCost + measures.trafficCost;
    return {
      ...measures,
      cost,
      mode: `${this.topology} ${this.protocol}`,
      timely: utility(measures.diffusionTime, 8, 16),
      connected: utility(measures.partitions - 1 + mirrors.length - measures.workingMirrors, 0, 1),
      reliable: utility(measures.dropRate + measures.corruptRate, 5, 15),
      unloaded: utility(Math.max(measures.busiestLink, measures.busiestMirror), 50, 95),
      affordable: utility(cost, 60, 150),
    };
  }

  /** Analyses the reading, plans the next configuration and puts it in place. */
  private adapt(reading: Reading): void {
    const { network } = this;
    const isSplit = Number(reading.partitions) > 1;
    const isSlow = Number(reading.timely) < 0.8;
    this.calm = isSplit || isSlow ? 0 : this.calm + 1;
    const before = this.topology;
    if (isSplit && before !== 'tree') this.topology = 'complete';
    else if ((isSplit || isSlow) && before === 'tree') this.topology = 'redundant';
    else if (before === 'complete' && this.calm > 0) this.topology = 'redundant';
    else if (this.calm >= CALM_STEPS) this.topology = 'tree';

    if (Number(reading.busiestLink) > 30) this.protocol = 'asynchronous';
    else if (Number(reading.busiestLink) < 10) this.protocol = 'synchronous';
    for (const mirror of network.mirrors) mirror.active = mirror.busy < 0.8 * STEP_SECONDS;
    const isWhole = network.overlay.every((link) => network.isUp(link));
    if (this.topology !== before || !isWhole || this.pending.length > 0) network.connect(this.topology);
  }
}
