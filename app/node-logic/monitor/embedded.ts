import type { Node } from 'node-red';
import { formatDuration } from '../../../lib/base/time/duration';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import type { Source } from '../../../lib/base/input/files';
import { EmbeddedLink } from '../../../lib/probe/embedded-link';
import type { MonitorLink } from '../../../lib/probe/link';
import type { Violation } from '../../../lib/spec';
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
export function embedHeadless(node: Node, source: Source, host: HeadlessHost): MonitorLink {
  const runBegan = Date.now() - host.now();
  let failure: string | undefined;
  const onViolation = ({ time, reason }: Violation): void => {
    failure ??= `${source.name}: violated at ${formatDuration(time - runBegan)}: ${reason}`;
  };
  const monitor = specEngine().createMonitor(parseOnce(source), { start: Date.now() });
  const link = new EmbeddedLink(monitor, onViolation);
  node.on('close', () => link.close());
  let judges = false;
  return {
    check: (event) => link.check(event),
    // Only a monitor with a running probe judges: with `--tab`, its probes may all be left out.
    listen(onMissed) {
      if (!judges) host.constraint(() => (link.catchUp(), failure));
      judges = true;
      link.listen(onMissed);
    },
  };
}
