// Tables of the events that go in and come out.
import { formatDuration } from '../../../lib/base/time/duration';
import { channelLabel } from './nodes.browser';
import { element, notice, say } from './widgets.browser';
import type { Changes, EventLine, Excerpt } from '../tab/state';

const SIGNS = { removed: '−', added: '+' };

export function eventRow({
  time,
  channel,
  text,
  change,
}: EventLine & { change?: keyof typeof SIGNS }): JQuery {
  return element('div', 'event')
    .attr('data-change', change ?? null)
    .append(
      element('span', 'event-sign', change ? SIGNS[change] : ''),
      element('span', 'event-time', formatDuration(Math.round(time))),
      $('<span>').append(
        element('span', 'event-channel', channelLabel(channel)),
        element('code', 'event-data', text),
      ),
    );
}

export function eventsTable(
  kind: 'inputs' | 'approved' | 'actual',
  { lines, more, fault }: Excerpt,
): JQuery[] {
  return [
    element('h4', 'subheading', say(`scenario.${kind}`)),
    ...(lines.length > 0
      ? [element('div', 'events').attr('data-kind', kind).append(lines.map(eventRow))]
      : []),
    ...(lines.length === 0 && !fault ? [element('p', 'hint', say('scenario.empty'))] : []),
    ...(more ? [element('p', 'hint', say('scenario.more', { count: lines.length }))] : []),
    ...(fault ? [notice('error', fault)] : []),
  ];
}

export function changesTable({ lines, more, cutAt }: Changes): JQuery[] {
  const gap = (text: string): JQuery => element('div', 'event-gap', text);
  const rows = [
    ...lines.map((line) =>
      typeof line === 'number' ? gap(say('scenario.same', { count: line })) : eventRow(line),
    ),
    ...(more > 0 ? [gap(say('scenario.moreChanges', { count: more }))] : []),
    ...(cutAt === undefined ? [] : [gap(say('scenario.cut', { time: formatDuration(cutAt) }))]),
  ];
  return [
    element('h4', 'subheading', say('scenario.changes')),
    element('div', 'events').attr('data-kind', 'changes').append(rows),
  ];
}
