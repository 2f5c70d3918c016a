// An entity of Home Assistant as an input. Function code and JSONata read entities too.
import { fieldOf, isJsonObject, objectIn, type Json } from '../../../../base/input/json';
import type { Comparison } from '../../../../kernel/subject/hints';
import type { Slot } from '../../../../kernel/subject/world';
import { numberIn } from '../../model/flow-map';
import type { HintContext } from './context';
import { meeting, type InputDraft, type InputForm } from './form';
import { sampleDate } from './samples';
import { clock, constant, memberOf, object, table, type Value } from './values';

const ON_OFF =
  'binary_sensor switch light input_boolean fan automation script siren humidifier remote calendar schedule update';

/** The states of each domain that has only a few. An entity rests in the first. */
const DOMAIN_STATES = new Map<string, string[]>([
  ...ON_OFF.split(' ').map((domain): [string, string[]] => [domain, ['off', 'on']]),
  ...Object.entries({
    person: ['not_home', 'home'],
    device_tracker: ['not_home', 'home'],
    group: ['off', 'on'],
    cover: ['closed', 'open', 'opening', 'closing'],
    valve: ['closed', 'open'],
    lock: ['locked', 'unlocked'],
    sun: ['below_horizon', 'above_horizon'],
    timer: ['idle', 'active', 'paused'],
    media_player: ['off', 'playing', 'on', 'paused', 'idle'],
    climate: ['off', 'heat', 'cool', 'auto'],
    vacuum: ['docked', 'cleaning', 'returning'],
    alarm_control_panel: ['disarmed', 'armed_away', 'armed_home', 'triggered'],
    weather: ['sunny', 'rainy', 'cloudy'],
  }),
]);
const HOLDS_TIME = /^(button|input_button|scene|event|datetime)$/;
const HOLDS_NUMBER = /^(number|input_number|counter|zone)$/;
const HOLDS_TEXT = /^(input_)?(text|select)$/;
const ROUGH_STATES = ['unavailable', 'unknown'];

const domainOf = (id: string): string => id.slice(0, id.indexOf('.'));
export const isEntityId = (text: string): boolean => /^[a-z0-9_]+\.[a-z0-9_]+$/.test(text);

/** Those of the common domains that stand anywhere in a flow. */
export function entitiesIn(flow: object): string[] {
  const text = JSON.stringify(flow);
  const names = text.match(/(?<=["'`]|, ?)[a-z_]{3,20}\.[a-z0-9_]+(?=\\?["'`]|, ?[a-z_]+\.)/g) ?? [];
  return [...new Set(names)].filter((id) => id.startsWith('sensor.') || usualState(id) !== undefined);
}

const hasOnlyKnownStates = (id: string): boolean => [...ON_OFF.split(' '), 'sun'].includes(domainOf(id));

/** The states that the entity has, if `text` is none of them, but such as a dashboard shows in their place. */
export function statesInPlaceOf(id: string, text: string): string[] | undefined {
  const known = DOMAIN_STATES.get(domainOf(id));
  if (!known || text === '' || [...known, ...ROUGH_STATES].includes(text)) return undefined;
  const isShown = [...known, ...(known.includes('not_home') ? ['away'] : [])].includes(text.toLowerCase());
  return hasOnlyKnownStates(id) || isShown ? known : undefined;
}

/** The state that Home Assistant's nodes take for true or false. */
export function stateFor(id: string, truth: boolean): string {
  const states = DOMAIN_STATES.get(domainOf(id)) ?? [];
  const index = states.findIndex((state) => /^(on|home|open)$/.test(state));
  return truth ? (states[index] ?? 'on') : (states[0] ?? 'off');
}

function usualState(id: string): Json | undefined {
  const domain = domainOf(id);
  if (HOLDS_TIME.test(domain)) return sampleDate();
  if (/^(input_datetime|time)$/.test(domain)) return '07:30:00';
  if (id === 'sensor.time') return '07:30';
  if (HOLDS_TEXT.test(domain)) return 'example';
  return HOLDS_NUMBER.test(domain) ? 1 : DOMAIN_STATES.get(domain)?.[0];
}

/** Another state of the same sort. */
function nextState(state: string | number): string | number {
  if (typeof state === 'number') return meeting({ operator: '>', value: state }) as number;
  if (/^\d{4}-\d\d-\d\dT/.test(state)) return sampleDate(1);
  if (/^\d\d:\d\d/.test(state)) return state.replace(/^\d\d/, state.startsWith('08') ? '09' : '08');
  const pair = [...DOMAIN_STATES.values()].find((states) => states.slice(0, 2).includes(state));
  return pair?.find((other) => other !== state) ?? 'other';
}

/** The states that make a comparison true, and false. */
function statesAround(id: string, { operator, value }: Comparison): (string | number)[] {
  const state = typeof value === 'boolean' ? stateFor(id, value) : (numberIn(value) ?? String(value));
  const other = DOMAIN_STATES.get(domainOf(id))?.find((each) => each !== state) ?? nextState(state);
  if (operator === '!=') return [other, state];
  if (typeof state !== 'number' || operator === '=') return [state, other];
  const [below, above] = (['<', '>'] as const).map(
    (side) => meeting({ operator: side, value: state }) as number,
  );
  return (operator.startsWith('<') ? [below, above] : [above, below]) as number[];
}

/** An entity that fires a node rests where the first test of it fails, and the first of the others passes that. */
function finish(id: string, draft: InputDraft): void {
  const key = ['states', id];
  const read = objectIn(fieldOf(fieldOf(draft.example, 'states'), id));
  const attributes = isJsonObject(read.attributes) ? read.attributes : undefined;
  const isOfState = ({ path }: Comparison): boolean => path[2] === 'state';
  const tests = draft.conditions.flat().filter((term) => isOfState(term) && term.path.length === 3);
  const known = DOMAIN_STATES.get(domainOf(id));
  const tested = tests.flatMap((test) => statesAround(id, test));
  const isClosed = hasOnlyKnownStates(id);
  const isOrdinary = (state: Json): boolean =>
    isClosed
      ? known?.includes(String(state)) === true
      : state !== '' && !ROUGH_STATES.includes(String(state));
  const isTelling = tests.some(({ value }) => typeof value === 'boolean' || isOrdinary(value));
  const given = typeof read.state === 'number' || typeof read.state === 'string' ? read.state : 'on';
  const plain = known?.[0] ?? (isOrdinary(given) ? given : 1);
  const byDefault = known ? [known[1] as string, ...known] : [nextState(plain), plain];
  const [first = plain, second = nextState(first), ...rest] = new Set(
    (isTelling ? [...tested, ...(known ?? [])] : byDefault).filter(isOrdinary),
  );
  const isUntested = !isTelling && !known;
  const states = draft.fires?.length || isUntested ? [second, first, ...rest] : [first, second, ...rest];

  const line = (state: Json): Json => ({ states: { [id]: attributes ? { state, attributes } : state } });
  const path = attributes ? [...key, 'state'] : key;
  const isNumber = typeof states[0] === 'number';
  const slot: Slot = isClosed ? { path, values: known } : { path, type: isNumber ? 'number' : 'string' };
  draft.example = line(states[0] as Json);
  // A trigger also hears of a change that leaves the state as it is.
  const renamed = draft.fires
    ? [{ states: { [id]: { attributes: { friendly_name: 'Another name' } } } }]
    : [];
  draft.others = [...states.slice(1).map(line), ...renamed];
  draft.rough = ROUGH_STATES.map((state) => ({ states: { [id]: attributes ? { state } : state } }));
  draft.slots = [slot, ...(attributes ? [{ path: [...key, 'attributes'] }] : [])];
  draft.conditions = draft.conditions.map((terms) =>
    terms.map((term) => {
      if (!isOfState(term)) return term;
      return {
        ...term,
        path,
        value: typeof term.value === 'boolean' ? stateFor(id, term.value) : term.value,
      };
    }),
  );
}

export function entityForm(id: string): InputForm {
  const state = usualState(id);
  return {
    id: `state ${id}`,
    kind: 'state',
    key: ['states', id],
    at: ['states', id],
    label: id,
    usual: state === undefined ? undefined : { state },
    finish(draft) {
      finish(id, draft);
    },
  };
}

/** An entity as nodes hand it on. `given` is the value of its input. */
export function entityOf(id: string, given: Value, { findings }: HintContext): Value {
  const times = ['last_changed', 'last_updated', 'timeSinceChangedMs'];
  return object([
    ['entity_id', constant(id)],
    ['state', findings.member(given, 'state')],
    ['attributes', memberOf(given, 'attributes')],
    ...times.map((name): [string, Value] => [name, clock()]),
  ]);
}

export const readEntity = (id: string, context: HintContext): Value =>
  isEntityId(id) ? entityOf(id, context.ask(entityForm(id)), context) : [];

/** The global `homeassistant`, which has the states under the name of each server. */
export function homeInContext(context: HintContext): Value {
  return table(() => object([['states', table((id) => readEntity(id, context))]]));
}
