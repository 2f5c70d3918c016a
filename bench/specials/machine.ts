// The flow as a Moore machine of two levels. A state knows the form's dates, and its output is the screen.
import { ARRIVALS, bindingWith, DATES, MOST_SPECIALS, screen, type Arrival, type BoundModel } from './events';

type Departure = 'departure' | 'corrected';
type Dates = [Arrival | undefined, Departure | undefined];

const nameOf = ([arrival, departure]: Dates): string =>
  `${arrival ?? 'no arrival'}, ${departure ?? 'no departure'}`;
const corrected = ([arrival, departure]: Dates): Dates => [
  arrival,
  arrival === 'late' && departure ? 'corrected' : departure,
];

/** The paper's machine left out the "today" button. */
export function specialsMachine(withToday: boolean): BoundModel {
  const arrivals = (Object.keys(ARRIVALS) as Arrival[]).filter((arrival) => withToday || arrival !== 'today');
  const outputs: Record<string, object> = { edit: screen({ view: 'edit' }) };
  const states: Record<string, object> = {};

  function formStates(count: number): object {
    // The map grows while it is walked.
    const found = new Map<string, Dates>([[nameOf([undefined, undefined]), [undefined, undefined]]]);
    const target = (dates: Dates): string => {
      found.set(nameOf(corrected(dates)), corrected(dates));
      return nameOf(corrected(dates));
    };
    const inner: Record<string, object> = {};
    for (const [name, [arrival, departure]] of found) {
      const on = {
        ...Object.fromEntries(arrivals.map((day) => [ARRIVALS[day], target([day, departure])])),
        depart: target([arrival, 'departure']),
        ...(arrival && arrival !== 'past' && departure && { save: `#specials.list ${count + 1}` }),
      };
      inner[name] = { on, meta: { output: name } };
      outputs[name] = screen({
        view: 'new',
        arrival: arrival ? DATES[arrival] : null,
        departure: departure ? DATES[departure] : null,
      });
    }
    return { initial: Object.keys(inner)[0], states: inner };
  }

  for (let count = 0; count <= MOST_SPECIALS; count++) {
    const list = `list ${count}`;
    const on = {
      ...(count < MOST_SPECIALS && { add: `adding to ${count}` }),
      ...(count > 0 && { edit: `editing one of ${count}`, remove: `list ${count - 1}` }),
    };
    states[list] = { on, tags: ['final'] };
    outputs[list] = screen({ view: 'list', specials: count });
    if (on.add) states[on.add] = { ...formStates(count), on: { cancel: list } };
    if (on.edit) states[on.edit] = { on: { price: {}, save: list, cancel: list }, meta: { output: 'edit' } };
  }
  return { model: { id: 'specials', initial: 'list 0', states }, binding: bindingWith(outputs, withToday) };
}
