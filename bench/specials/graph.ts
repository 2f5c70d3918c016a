// The flow as an event sequence graph. An event has a node for each context that changes what may follow it.
// It knows no state, so it checks only what an event shows whatever came before.
import { ARRIVALS, bindingWith, DATES, MOST_SPECIALS, screen, type Arrival, type BoundModel } from './events';

export function specialsGraph(): BoundModel {
  const arcs: string[][] = [];
  const nodes: Record<string, { event: string }> = {};
  const node = (event: string, context: string): string => {
    nodes[`${event}: ${context}`] = { event };
    return `${event}: ${context}`;
  };
  const join = (sources: string[], targets: string[]): void =>
    void arcs.push(...sources.flatMap((from) => targets.map((to) => [from, to])));
  const onList = (count: number): string[] => [
    ...(count < MOST_SPECIALS ? [node('add', `to ${count}`)] : []),
    ...(count > 0 ? [node('edit', `one of ${count}`), node('remove', `${count - 1} left`)] : []),
  ];

  function addForm(count: number): void {
    const days = Object.keys(ARRIVALS) as Arrival[];
    const arrive = (day: Arrival, departs: boolean): string =>
      node(ARRIVALS[day], `to ${count}, ${departs ? 'with' : 'no'} departure`);
    const depart = (valid: boolean): string =>
      node('depart', `to ${count}, ${valid ? 'valid' : 'no valid'} arrival`);
    const next = (valid: boolean, departs: boolean): string[] => [
      ...days.map((day) => arrive(day, departs)),
      depart(valid),
      node('cancel', `${count} left`),
      ...(valid && departs ? [node('save', `${count + 1} left`)] : []),
    ];
    join([node('add', `to ${count}`)], next(false, false));
    for (const flag of [false, true]) {
      for (const day of days) join([arrive(day, flag)], next(day !== 'past', flag));
      join([depart(flag)], next(flag, true));
    }
  }

  join(['['], onList(0));
  for (let count = 0; count <= MOST_SPECIALS; count++) {
    const ways = ['cancel', ...(count > 0 ? ['save'] : []), ...(count < MOST_SPECIALS ? ['remove'] : [])];
    join(
      ways.map((event) => node(event, `${count} left`)),
      [...onList(count), ']'],
    );
    if (count < MOST_SPECIALS) addForm(count);
    if (count === 0) continue;
    const price = node('price', `one of ${count}`);
    join(
      [node('edit', `one of ${count}`), price],
      [price, node('save', `${count} left`), node('cancel', `${count} left`)],
    );
  }

  const outputs = {
    ...Object.fromEntries(['save', 'cancel', 'remove'].map((event) => [event, screen({ view: 'list' })])),
    ...Object.fromEntries(
      (['past', 'today', 'early'] as const).map((day) => [
        ARRIVALS[day],
        screen({ arrival: DATES[day], corrected: false }),
      ]),
    ),
    [ARRIVALS.late]: screen({ arrival: DATES.late }),
    add: screen({ view: 'new' }),
    depart: screen({ view: 'new' }),
    edit: screen({ view: 'edit' }),
    price: screen({ view: 'edit' }),
  };
  return { model: { arcs, nodes }, binding: bindingWith(outputs) };
}
