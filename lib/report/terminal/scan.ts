// A scan's findings for the terminal.
import { printable } from '../../base/text/terminal';
import { counted, plural, someOf } from '../../base/text/words';
import type { FiledFinding } from '../../search/scan/files';
import type { ScanResult } from '../../search/scan/finding';

/** Every error is told in full, and warnings until there are this many findings. */
const MOST_IN_FULL = 10;

const headingOf = ({ severity, message }: FiledFinding): string =>
  `${severity === 'error' ? '✗' : '!'} ${printable(message)}.`;
const tagOf = ({ severity, kind, id }: FiledFinding): string => `${severity} · ${kind} · ${id}`;

function inFull(finding: FiledFinding): string {
  const { rough, others, cure, scenario, message } = finding;
  const lines = [
    rough !== null && !message.includes(rough) && `It needs a rough step: ${rough}.`,
    others.length > 0 && `Also at ${someOf(others, 3)}.`,
    cure,
    tagOf(finding) + (scenario === null ? '' : ` · ${scenario}`),
  ];
  return [headingOf(finding), ...lines.flatMap((line) => (line ? `    ${printable(line)}` : []))].join('\n');
}

export function formatScan(
  { findings, coverage, tries, isThorough }: Omit<ScanResult, 'findings'> & { findings: FiledFinding[] },
  { all = false } = {},
): string {
  const open = findings.filter(({ accepted }) => accepted === undefined);
  const errors = open.filter(({ severity }) => severity === 'error').length;
  const shown = all ? open.length : Math.max(errors, MOST_IN_FULL);
  const rest = open.slice(shown).map((finding) => `${headingOf(finding)} (${tagOf(finding)})`);
  const counts = [
    open.length === 0
      ? 'No findings'
      : `${plural(errors, 'error')}, ${plural(open.length - errors, 'warning')}`,
    ...(open.length < findings.length ? [`${findings.length - open.length} accepted`] : []),
  ];
  const [nodes] = coverage;
  const reach = nodes
    ? `, which reached ${nodes.total - nodes.missed.length} of ${nodes.total} ${nodes.kind}`
    : '';
  const more = isThorough ? '' : ' A longer scan may find more.';
  return [
    ...open.slice(0, shown).map(inFull),
    ...(rest.length > 0 ? [rest.join('\n')] : []),
    `${counts.join(', ')}, after ${counted(tries, 'run')}${reach}.${more}`,
  ].join('\n\n');
}
