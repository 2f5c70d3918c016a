import { find, h, show } from './dom.browser';
import { ago, clock, counted, KINDS, placeOf } from './format.browser';
import {
  SLOT_LENGTH,
  SLOTS,
  type ChannelRow,
  type Overview,
  type SessionRow,
  type Some,
  type SpecificationRow,
  type ViolationRow,
} from '../protocol';

export interface Choices {
  /** Empty for all of them. */
  specification: string;
  search: string;
  /** The key of the channel whose events are shown. */
  channel?: string;
}

const BAR_HEIGHTS = 4;

export function showOverview(overview: Overview, choices: Choices): void {
  const { specifications, channels, violations, sessions, span } = overview;
  const note = ({ items, total }: Some<unknown>, noun: string, which: string): HTMLElement | false => {
    if (total === 0) return h('p.empty', {}, choices.search ? `No ${noun} matches.` : `No ${noun}s so far.`);
    return total > items.length && h('p.note', {}, `${items.length} of ${counted(total, noun)}, ${which}.`);
  };
  show(
    find('#specifications'),
    specifications.map((row) => card(row, choices)),
  );
  show(find('#timeline'), [
    h('ul', {}, ...channels.items.map((row) => lane(row, overview, choices))),
    channels.total > 0 && h('p.axis', {}, h('span', {}, `1 ${span} ago`), h('span', {}, 'now')),
    note(channels, 'channel', 'those with violations first. Search to see the others'),
  ]);
  show(find('#violations'), [
    h('ul', {}, ...violations.items.map(violationItem)),
    note(violations, 'violation', 'the newest of those that the monitor keeps'),
  ]);
  show(find('#sessions'), [
    h('ul', {}, ...sessions.items.map(sessionItem)),
    note(sessions, 'session', 'the worst first'),
  ]);
}

function verdictBadge({ verdict }: SessionRow): HTMLElement {
  return h(`span.verdict.${verdict}`, {}, verdict);
}

function totals({ events, violations }: SessionRow): string {
  return `${counted(events, 'event')} · ${counted(violations, 'violation')}`;
}

function card(row: SpecificationRow, choices: Choices): HTMLElement {
  const { specification, sessions } = row;
  const chosen = specification === choices.specification;
  return h(
    'button.card',
    {
      'data-key': specification,
      'data-specification': specification,
      'aria-pressed': String(chosen),
      title: chosen ? 'Show every specification' : 'Show only this specification',
    },
    h('strong', {}, specification),
    verdictBadge(row),
    h('small', {}, totals(row), sessions > 1 && ` · ${counted(sessions, 'session')}`),
  );
}

function sessionItem(row: SessionRow): HTMLElement {
  return h(
    'li.session',
    {},
    h('span', {}, row.session ?? row.specification),
    verdictBadge(row),
    h('small', {}, `${row.session === undefined ? 'shared' : row.specification} · ${totals(row)}`),
  );
}

function violationItem(row: ViolationRow): HTMLElement {
  const { id, kind, time, reason } = row;
  const heading = h('small', {}, h('b', {}, KINDS[kind]), ` ${clock(time)} · ${placeOf(row)}`);
  return h('li', { 'data-key': id }, h('button', { 'data-violation': id }, heading, h('span', {}, reason)));
}

function lane(row: ChannelRow, overview: Overview, choices: Choices): HTMLElement {
  const { specification, channel, lastTime, counts, marks } = row;
  const key = JSON.stringify([specification, channel]);
  const open = key === choices.channel;
  const events = counts.reduce((sum, count) => sum + count, 0);
  const latestViolation = marks.findLast((id) => id > 0);
  const name = h(
    'button.name',
    { 'data-channel': key, 'aria-expanded': String(open), title: channel },
    h('span', {}, channel),
    overview.specifications.length > 1 && !choices.specification && h('small', {}, specification),
  );
  const label = `${counted(events, 'event')} in the last ${overview.span}${latestViolation ? ', with violations' : ''}`;
  return h(
    'li.lane',
    { 'data-key': key },
    name,
    h('div.slots', { role: 'img', 'aria-label': label }, ...slots(row, overview)),
    h('small', {}, counted(events, 'event'), lastTime > 0 && ` · ${ago(overview.now - lastTime)}`),
    open && samples(row, latestViolation),
  );
}

function slots({ counts, marks }: ChannelRow, { now, span }: Overview): HTMLElement[] {
  const most = Math.max(BAR_HEIGHTS / 2, ...counts);
  const length = SLOT_LENGTH[span];
  return counts.map((count, index) => {
    const id = marks[index];
    if (!id && count === 0) return h('i');
    const start = (Math.floor(now / length) - SLOTS + 1 + index) * length;
    const title = `${clock(start)}: ${counted(count, 'event')}`;
    return id
      ? h('i.mark', { title: `${title}. Click for the violation`, 'data-violation': id })
      : h(`i.height-${Math.ceil((BAR_HEIGHTS * count) / most)}`, { title });
  });
}

function samples({ samples }: ChannelRow, latestViolation: number | undefined): HTMLElement {
  const items = samples.map(({ time, text, session, refused }) =>
    h(
      refused ? 'li.refused' : 'li',
      {},
      h('small', {}, clock(time), session !== undefined && ` · ${session}`, refused && ' · refused'),
      h('code', {}, text),
    ),
  );
  return h(
    'div.samples',
    {},
    h('p.note', {}, items.length > 0 ? 'A sample of its latest events' : 'No event of it has been sampled.'),
    h('ol.events', {}, ...items),
    latestViolation !== undefined &&
      h('button', { 'data-violation': latestViolation }, 'Explain its latest violation'),
  );
}
