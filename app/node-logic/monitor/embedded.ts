import type { Node } from 'node-red';
import { formatDuration } from '../../../lib/base/time/duration';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import type { Source } from '../../../lib/base/input/files';
import { EmbeddedLink } from '../../../lib/probe/embedded-link';
import type { MonitorLink } from '../../../lib/probe/link';
import type { Session, Violation } from '../../../lib/spec';
import type { HeadlessMonitor } from '../../../lib/subjects/flow/run/carried-monitors';
import { specEngine } from '../shared/engines';
import { parseOnce } from './specifications';

/** A monitor inside Node-RED, on the wall clock. */
export function embedLive(node: Node, source: Source): MonitorLink {
  const specification = parseOnce(source);
  const onWarning = (warning: string): void => node.warn(warning);
  specification.warnings.forEach(onWarning);
  const link = new EmbeddedLink(specEngine().createMonitor(specification, { start: Date.now(), onWarning }));
  node.on('close', () => link.close());
  return link;
}

/** The same on a run's virtual clock, where its first violation fails the run. */
export function embedHeadless(
  node: Node & { headless?: HeadlessMonitor },
  source: Source,
  host: HeadlessHost,
): MonitorLink {
  const [specification, start] = [parseOnce(source), Date.now()];
  const runBegan = start - host.now();
  let failure: string | undefined;
  const onViolation = ({ time, reason }: Violation): void => {
    failure = `${source.name}: violated at ${formatDuration(time - runBegan)}: ${reason}`;
  };
  // The link answers the probes as it would live. The session gives the test its verdict.
  const link = new EmbeddedLink(specEngine().createMonitor(specification, { start }));
  const session = new (specEngine().Session)(specification, { start, onViolation });
  session.names = { known: [], probes: 'chosen' };
  let isClosed = false;
  const caughtUp = (): Session | undefined => {
    if (isClosed) return undefined;
    session.advance(Date.now());
    return session;
  };
  node.on('close', () => {
    link.close();
    caughtUp();
    isClosed = true;
  });
  const headless: HeadlessMonitor = (id, names) => {
    session.names = { ...names, probes: 'chosen' };
    return {
      name: source.name,
      openUntil() {
        const until = caughtUp()?.openUntil();
        return until === undefined ? undefined : until - runBegan;
      },
      awaited: () => (isClosed ? [] : session.awaited()),
      triggers: () => session.triggers({ id, name: source.name }),
    };
  };
  return {
    check(event) {
      session.observe({ forms: [{ event }], origin: 'probe' }, Date.now());
      return link.check(event);
    },
    // Only a monitor with a running probe judges: with `--tab`, its probes may all be left out.
    listen(onMissed) {
      if (!node.headless) host.constraint(() => (caughtUp(), failure));
      node.headless = headless;
      link.listen(onMissed);
    },
  };
}
