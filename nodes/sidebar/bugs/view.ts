import { findingsByElement } from '../../../lib/report/scan/markers';
import { storyOfFinding } from '../../../lib/report/scan/story';
import { Stamps } from '../tab/stamps';
import type { TabProject } from '../tab/tab-project';
import type { KeptScan } from './kept';
import type { FindingView, ScanView } from './protocol';

export function viewOf(tab: TabProject, { scan, flowStamp, tests }: KeptScan): ScanView {
  const { coverage, drawing, tries, isThorough, notes, warnings } = scan;
  const present = new Set(tab.scenarios().map(({ name }) => name));
  const findings = scan.findings.map((finding): FindingView => {
    const { id, kind, severity, nodes, places, message, rough, cure, others, accepted } = finding;
    const story = storyOfFinding(finding);
    return {
      ...{ id, kind, severity, nodes, places, message, rough, cure, others, accepted, story },
      isTestable: story !== undefined && finding.requirement !== undefined,
      test: present.has(tests[id] ?? '') ? tests[id] : undefined,
    };
  });
  const marked = findingsByElement(
    scan.findings.filter(({ accepted }) => accepted === undefined),
    drawing,
  );
  const [nodes] = coverage;
  return {
    findings,
    badges: Object.fromEntries([...marked].map(([node, found]) => [node, found.map(({ id }) => id)])),
    nodes: nodes && { reached: nodes.total - nodes.missed.length, total: nodes.total, missed: nodes.missed },
    ...{ tries, isThorough, notes, warnings },
    stale: flowStamp !== new Stamps(tab).flow,
  };
}
