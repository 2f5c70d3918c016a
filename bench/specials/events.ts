// What both models of the "specials" flow share. The hotel has up to two specials, and a run starts on `today`.
export const DATES = {
  past: '2023-12-20',
  today: '2024-01-01',
  early: '2024-06-10',
  late: '2024-06-20',
  departure: '2024-06-15',
  /** The day after `late`. */
  corrected: '2024-06-21',
};

export const MOST_SPECIALS = 2;

/** The event that sets each arrival. */
export const ARRIVALS = {
  past: 'arrive in the past',
  today: 'today',
  early: 'arrive early',
  late: 'arrive late',
};
export type Arrival = keyof typeof ARRIVALS;

export interface BoundModel {
  model: object;
  binding: object;
}

const action = (topic: string, payload?: unknown): object => ({ channel: 'page', data: { topic, payload } });

export const screen = (payload: object): object => ({ channel: 'screen', data: { payload } });

export function bindingWith(outputs: Record<string, object>, withToday = true): object {
  const buttons = ['add', 'edit', 'save', 'cancel', 'remove', ...(withToday ? ['today'] : [])];
  return {
    events: {
      ...Object.fromEntries(buttons.map((button) => [button, action(button)])),
      ...Object.fromEntries(
        (['past', 'early', 'late'] as const).map((day) => [ARRIVALS[day], action('arrival', DATES[day])]),
      ),
      depart: action('departure', DATES.departure),
      price: action('price', 65),
    },
    outputs,
    refused: screen({ view: 'error' }),
  };
}
