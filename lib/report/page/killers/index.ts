// What a search for killing scenarios adds to the page.
import { isDeepStrictEqual } from 'node:util';
import { formatDuration } from '../../../base/time/duration';
import type { TraceEvent } from '../../../base/events/event';
import { memoizedWeakly } from '../../../base/structures/memo';
import type { CampaignResult } from '../../../mutation/results';
import type { Killers } from '../../../mutation/results/killers';
import type { Mutant } from '../../../kernel/subject/mutant';
import { timeOf, type Row, type SideBySide } from '../../../kernel/comparison/side-by-side';
import { html, trusted, type Content, type Markup } from '../../../base/text/markup';
import { plural } from '../../../base/text/words';

const MOST_LINES = 8;
const LONGEST_SAME = 120;
const LONGEST_CHANGE = 300;
/** Words and numbers stay whole when a change is marked. */
const TOKEN = /[\p{L}\p{N}_.-]+|[^]/gu;

const triesText = (tries: number): string => plural(tries, 'try', 'tries');
const abridged = (text: string, longest: number): string =>
  text.length > longest ? `${text.slice(0, longest / 2)}…${text.slice(-longest / 2)}` : text;

type LabelOf = (channel: string) => string;

/** A part with no name of its own goes by its id, and people know it by what its shape says. */
const labeller = memoizedWeakly(({ drawing }: CampaignResult): LabelOf => {
  const shapes = drawing?.sheets.flatMap((sheet) => sheet.shapes) ?? [];
  const labels = new Map(shapes.map(({ element, lines, title }) => [element, lines.join(' ') || title]));
  return (channel) => labels.get(channel) ?? channel;
});

/** The note to the reviewer is for the file; here the page says it. */
function previewOf(line: string, labelOf: LabelOf): string {
  return JSON.stringify({ ...(JSON.parse(line) as object), comment: undefined }, (key, value: unknown) => {
    if (key === 'channel' && typeof value === 'string') return labelOf(value);
    return (key === 'focus' || key === 'debug') && Array.isArray(value)
      ? value.map((each) => (typeof each === 'string' ? labelOf(each) : (each as unknown)))
      : value;
  });
}

function button(action: 'copy' | 'download', file: string, label: string): Markup {
  return html`<button type="button" data-${action}="${file}">${label}</button>`;
}

function scenarioBox(file: string, text: string, labelOf: LabelOf, approvedFile?: string): Markup {
  const lines = text
    .trimEnd()
    .split('\n')
    .map((line) => previewOf(line, labelOf))
    .filter((line) => line !== '{"time":0}');
  const more = lines.length > MOST_LINES ? `\n… and ${plural(lines.length - MOST_LINES, 'more line')}` : '';
  const preview = lines.slice(0, MOST_LINES).map((line) => abridged(line, LONGEST_CHANGE));
  return html`<pre>${preview.join('\n') + more}</pre>
    <p class="actions">
      ${button('copy', file, 'Copy the scenario')} ${button('download', file, 'Download it')}
      ${approvedFile !== undefined && button('download', approvedFile, 'Download its approved trace')}
      <span role="status"></span>
    </p>`;
}

const tokensOf = ({ data, removed }: TraceEvent): string[] =>
  `${removed ? 'removed ' : ''}${JSON.stringify(data)}`.match(TOKEN) ?? [];

/** Marks what lies between the start and the end that the two share. */
function eventCell(event: TraceEvent | undefined, other: TraceEvent | undefined): Markup {
  if (!event) return html`<td class="nothing">nothing</td>`;
  const [own, theirs] = [tokensOf(event), other ? tokensOf(other) : []];
  const shared = Math.min(own.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < shared && own[head] === theirs[head]) head += 1;
  while (head + tail < shared && own.at(-1 - tail) === theirs.at(-1 - tail)) tail += 1;
  const piece = (from: number, to: number, longest: number): string =>
    abridged(own.slice(from, to).join(''), longest);
  const changed = piece(head, own.length - tail, LONGEST_CHANGE);
  const parts = [
    piece(0, head, LONGEST_SAME),
    changed !== '' && html`<mark>${changed}</mark>`,
    piece(own.length - tail, own.length, LONGEST_SAME),
  ];
  return html`<td class="event">${parts}</td>`;
}

function tracesTable({ rows, first, earlier, later }: SideBySide, labelOf: LabelOf): Markup {
  if (rows.length === 0) return html`<p class="note">Neither puts anything out.</p>`;
  const gap = (count: number, when: string): Content =>
    count > 0 &&
    html`<tr>
      <td colspan="4" class="nothing">… ${plural(count, `${when} event`)}</td>
    </tr>`;
  const line = (row: Row, at: number): Markup => {
    const { original, mutant } = row;
    return html`<tr class="${at === first ? 'first' : isDeepStrictEqual(original, mutant) ? 'same' : ''}">
      <td>${formatDuration(timeOf(row))} ${at === first && html`<b>first difference</b>`}</td>
      <td>${labelOf((original ?? mutant)?.channel ?? '')}</td>
      ${eventCell(original, mutant)} ${eventCell(mutant, original)}
    </tr>`;
  };
  return html`<table class="traces">
    <tr>
      <th>Time</th>
      <th>Channel</th>
      <th>Original</th>
      <th>With the fault</th>
    </tr>
    ${gap(earlier, 'earlier')} ${rows.map(line)} ${gap(later, 'later')}
  </table>`;
}

const leftIds = new WeakMap<Killers, Set<string>>();

function isLeft(killers: Killers, id: string): boolean {
  const ids = leftIds.get(killers) ?? new Set(killers.left);
  leftIds.set(killers, ids);
  return ids.has(id);
}

/** Goes under a survivor. */
export function killerOffer(result: CampaignResult, { id }: Mutant): Content {
  const { killers } = result;
  const killer = killers?.byMutant[id];
  const scenario = killers?.scenarios.find(({ name }) => name === killer?.scenario);
  if (!killer || !scenario)
    return killers && isLeft(killers, id)
      ? html`<p class="killer note">Not killed in ${triesText(killers.tries)}.</p>`
      : false;
  const hole = 'The specification does not object to this change; the approved trace does.';
  return html`<details class="killer">
    <summary>A scenario that kills it</summary>
    ${scenarioBox(`${scenario.name}.jsonl`, scenario.text, labeller(result), `${scenario.name}.expected.jsonl`)}
    <p class="reason">${killer.reason}</p>
    ${killer.hole && html`<p class="note">${hole}</p>`}
    ${killer.traces !== undefined && tracesTable(killer.traces, labeller(result))}
  </details>`;
}

/** What the search found in all, bugs first, and the files that the buttons hand out. */
export function searchSection(result: CampaignResult): Content {
  const { killers } = result;
  if (!killers) return false;
  const { tries, scenarios, bugs, byMutant, left } = killers;
  const killed = Object.keys(byMutant).length;
  if (killed + left.length + bugs.length === 0) return false;
  const files = [
    ...scenarios.flatMap(({ name, text, trace }) => [
      [`${name}.jsonl`, text],
      [`${name}.expected.jsonl`, trace],
    ]),
    ...bugs.map(({ name, text }) => [`${name}.ndjson`, text]),
  ];
  const failures = bugs.map(
    ({ name, reason, text }) =>
      html`<div class="killer">
        <p class="reason">${reason}</p>
        ${scenarioBox(`${name}.ndjson`, text, labeller(result))}
      </div>`,
  );
  return html`${
      bugs.length > 0 &&
      html`<section class="card warnings" id="bugs">
        <h2>The original itself fails on these scenarios</h2>
        ${failures}
      </section>`
    }
    <section class="card" id="search">
      In ${triesText(tries)}, a search found <b>${plural(scenarios.length, 'scenario')}</b> for
      <b>${killed} of the ${killed + left.length}</b> undetected faults that it looked for. Each is under its
      fault below. Review one before you keep it: its approved trace records what the system does, and not
      what it should do.
    </section>
    ${trusted(`<script type="application/json" id="found">${JSON.stringify(files).replaceAll('<', '\\u003c')}</script>`)}`;
}
