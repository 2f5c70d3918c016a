import type { NodeAPI } from 'node-red';
import type { MonitorNode, TabProbe } from '../../app/node-logic/monitor/contract';
import { nodePack } from '../../app/node-logic/pack';
import type { Specification } from '../../lib/spec';
import { LineFilter } from '../../lib/spec/session/lines';
import { TabLines } from '../../lib/subjects/flow/record/tab-lines';

/** Gives the function by which probes ask a monitor to watch their tabs. A line is posted by one probe only. */
export function tabWatcher(
  RED: NodeAPI,
  monitor: MonitorNode,
  specification: Specification,
): (probe: TabProbe) => void {
  const filter = new LineFilter(specification);
  let probes: TabProbe[] = [];
  const probeOn = (tab: string): TabProbe | undefined => probes.find((probe) => probe.tab === tab);
  const lines = new TabLines(RED, nodePack, {
    line(tab, observation, names, isRetained) {
      const selected = filter.select(observation, names, isRetained);
      if (selected) probeOn(tab)?.post(selected);
    },
    failed: (tab, error) => probeOn(tab)?.dropped(error),
  });
  const refresh = (): void => lines.watch(new Set(probes.map(({ tab }) => tab)));
  RED.events.on('flows:started', refresh);
  monitor.on('close', () => {
    RED.events.off('flows:started', refresh);
    lines.close();
  });
  return (probe) => {
    probes.push(probe);
    probe.onClose(() => (probes = probes.filter((other) => other !== probe)));
  };
}
