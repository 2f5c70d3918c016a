// A monitor node on a run's virtual clock, where its first violation fails the run.
import type { Source } from '../../../lib/base/input/files';
import { memoizedWeakly } from '../../../lib/base/structures/memo';
import { formatDuration } from '../../../lib/base/time/duration';
import { EmbeddedLink } from '../../../lib/probe/embedded-link';
import type { Session, Specification } from '../../../lib/spec';
import type { FastMonitor } from '../../../lib/spec/engines';
import type { EventNames } from '../../../lib/spec/session';
import type { HeadlessMonitor } from '../../../lib/subjects/flow/run/carried-monitors';
import type { HeadlessHost, KeptStates } from '../../../lib/subjects/flow/runtime/node-pack';
import { specEngine } from '../shared/engines';
import type { MonitorNode, TabProbe } from './contract';
import { parseOnce } from './specifications';

/** What the monitor has seen of a run. With `keep`, that outlasts the scenario's restarts. */
class Judgement {
  /** Answers the probes as it would live. The session gives the test its verdict. */
  readonly monitor: FastMonitor;
  readonly session: Session;
  failure?: string;
  hasProbes = false;
  private isOver = false;
  private readonly runBegan: number;

  constructor(
    private readonly specification: Specification,
    host: HeadlessHost,
  ) {
    const [start, { name }] = [Date.now(), specification.source];
    this.runBegan = start - host.now();
    this.monitor = specEngine().createMonitor(specification, { start });
    this.session = new (specEngine().Session)(specification, {
      start,
      onViolation: ({ time, reason }) =>
        (this.failure = `${name}: violated at ${formatDuration(time - this.runBegan)}: ${reason}`),
    });
    this.know({ known: [] });
  }

  know(names: EventNames): void {
    this.session.names = { ...names, probes: 'chosen', hasTabs: true };
  }

  caughtUp(): Session | undefined {
    if (this.isOver) return undefined;
    this.session.advance(Date.now());
    return this.session;
  }

  end(): void {
    this.caughtUp();
    this.isOver = true;
  }

  readonly carried: HeadlessMonitor = (id, names) => {
    const { session, runBegan } = this;
    const { name } = this.specification.source;
    if (session.names.known.length === 0) this.know(names);
    return {
      name,
      openUntil: () => {
        const until = this.caughtUp()?.openUntil();
        return until === undefined ? undefined : until - runBegan;
      },
      awaited: () => (this.isOver ? [] : session.awaited()),
      triggers: () => session.triggers({ id, name }),
    };
  };
}

const judgementsOf = memoizedWeakly<KeptStates, Map<string, Judgement>>(() => new Map());

export function embedHeadless(node: MonitorNode, source: Source, keep: boolean, host: HeadlessHost): void {
  const specification = parseOnce(source);
  const kept = judgementsOf(host.kept());
  const judgement = kept.get(node.id) ?? new Judgement(specification, host);
  if (keep) kept.set(node.id, judgement);
  const link = new EmbeddedLink(judgement.monitor);
  node.on('close', () => {
    link.close();
    if (!keep) judgement.end();
  });

  node.link = {
    check(event, probe, views) {
      if (!tabProbes.some((tab) => tab.id === probe))
        judgement.session.observe({ forms: [{ event }], origin: 'probe' }, Date.now());
      return link.check(event, probe, views);
    },
    // Only a monitor with a running probe judges: with `--tab`, its probes may all be left out.
    listen(onMissed) {
      if (!judgement.hasProbes) host.constraint(() => (judgement.caughtUp(), judgement.failure));
      judgement.hasProbes = true;
      node.headless = judgement.carried;
      link.listen(onMissed);
    },
  };

  const tabProbes: TabProbe[] = [];
  node.watchTab = (added) => {
    if (tabProbes.push(added) > 1) return;
    const filter = new (specEngine().LineFilter)(specification);
    const stop = host.watchLines((observation, names, tab) => {
      const probe = tabProbes.find((each) => (tab ?? each.tab) === each.tab);
      // What the flow does with a violation is no line to judge, and the run has failed by then.
      if (!probe || judgement.failure !== undefined) return;
      judgement.know(names);
      judgement.session.observe(observation, Date.now());
      const selected = filter.select(observation, names);
      if (selected) probe.post(selected);
    });
    node.on('close', stop);
  };
}
