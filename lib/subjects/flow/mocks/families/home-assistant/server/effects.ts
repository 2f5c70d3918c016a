// What each service does to an entity.
import type { Message } from '../../../../runtime/internals';
import { pick } from '../../kind';
import type { Entity, EntityUpdate } from './home';
import { listOf } from '../settings';

export type Target = Pick<Entity, 'entity_id' | 'state' | 'attributes'>;
type Effect = (data: Message, entity: Target) => EntityUpdate;
type Services = Record<string, Effect>;

/** Home Assistant refuses the call. */
export class Refusal extends Error {}

const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));
const becomes =
  (state: string): Effect =>
  () => ({ state });
const sets =
  (...names: string[]): Effect =>
  (data) => ({ attributes: pick(data, ...names) });
const pressed: Services = { press: () => ({ state: new Date().toISOString() }) };

function number(data: Message, name: string, least = -Infinity, most = Infinity): number {
  const value = String(data[name]).trim() === '' ? NaN : Number(data[name] ?? NaN);
  if (Number.isNaN(value)) throw new Refusal(`expected a number for "${name}"`);
  if (value < least || value > most)
    throw new Refusal(`Invalid value for "${name}": ${value} (range ${least} - ${most})`);
  return value;
}

function oneOf(data: Message, name: string, options: unknown): string {
  if (data[name] === undefined) throw new Refusal(`"${name}" is required`);
  const value = String(data[name]);
  if (Array.isArray(options) && !options.includes(value))
    throw new Refusal(`Invalid option: ${value} (possible options: ${options.join(', ')})`);
  return value;
}

/** A limit or a step, if the scenario gave the entity that attribute. */
const attribute = ({ attributes }: Target, name: string, otherwise: number): number =>
  Number(attributes[name] ?? otherwise);

function onOff(turn_on = becomes('on'), turn_off = becomes('off')): Services {
  const isOff = ({ state }: Target): boolean => state === 'off' || state === 'unknown';
  return { turn_on, turn_off, toggle: (data, entity) => (isOff(entity) ? turn_on : turn_off)(data, entity) };
}

const COLOURS = [
  'color_temp',
  'color_temp_kelvin',
  'rgb_color',
  'rgbw_color',
  'hs_color',
  'xy_color',
  'effect',
];

/** The colours and the brightness among `given`, as `value` has them. */
function looks(given: Message, value: (name: string) => unknown): Message {
  const attributes: Message = {};
  for (const name in given)
    if (name === 'brightness' || COLOURS.includes(name)) attributes[name] = value(name);
  return attributes;
}

const lightOff: Effect = (_, { attributes }) => ({ state: 'off', attributes: looks(attributes, () => null) });

const lightOn: Effect = (data, entity) => {
  const now = entity.state === 'on' ? attribute(entity, 'brightness', 0) : 0;
  let level: number | undefined;
  if ('brightness' in data) level = Math.trunc(number(data, 'brightness'));
  if ('brightness_pct' in data) level = (255 * number(data, 'brightness_pct', 0, 100)) / 100;
  if ('brightness_step' in data) level = now + number(data, 'brightness_step');
  if ('brightness_step_pct' in data) level = now + (255 * number(data, 'brightness_step_pct')) / 100;
  const brightness = level === undefined ? undefined : clamp(Math.round(level), 0, 255);
  if (brightness === 0) return lightOff(data, entity);
  return {
    state: 'on',
    attributes: { ...looks(data, (name) => data[name]), ...(brightness && { brightness }) },
  };
};

function openClose(name: string): Services {
  const at = (position: number, isShown: boolean): EntityUpdate => ({
    state: position > 0 ? 'open' : 'closed',
    attributes: isShown ? { current_position: position } : {},
  });
  const to = (position: number, { attributes }: Target): EntityUpdate =>
    at(position, 'current_position' in attributes);
  return {
    [`open_${name}`]: (_, entity) => to(100, entity),
    [`close_${name}`]: (_, entity) => to(0, entity),
    [`set_${name}_position`]: (data) => at(number(data, 'position', 0, 100), true),
    toggle: (_, entity) => to(entity.state.startsWith('open') ? 0 : 100, entity),
  };
}

const fanAt = (percentage: number): EntityUpdate => ({
  state: percentage > 0 ? 'on' : 'off',
  attributes: { percentage },
});
const setFan: Effect = (data) => fanAt(number(data, 'percentage', 0, 100));
const stepFan =
  (sign: number): Effect =>
  (data, entity) => {
    const step = Number(data.percentage_step ?? attribute(entity, 'percentage_step', 1));
    return fanAt(clamp(Math.round(attribute(entity, 'percentage', 0) + sign * step), 0, 100));
  };

const setMode: Effect = (data, { attributes }) => ({
  state: oneOf(data, 'hvac_mode', attributes.hvac_modes),
});

const setTemperature: Effect = (data, entity) => {
  const [least, most] = [attribute(entity, 'min_temp', -Infinity), attribute(entity, 'max_temp', Infinity)];
  const names = Object.keys(pick(data, 'temperature', 'target_temp_low', 'target_temp_high'));
  if (names.length === 0) throw new Refusal('"temperature" is required');
  return {
    ...('hvac_mode' in data && setMode(data, entity)),
    attributes: Object.fromEntries(names.map((name) => [name, number(data, name, least, most)])),
  };
};

const climateOn: Effect = (_, { state, attributes: { hvac_modes = 'heat' } }) => {
  const modes = listOf(hvac_modes).filter((mode) => mode !== 'off');
  const usual = ['heat_cool', 'heat', 'cool'].find((mode) => modes.includes(mode)) ?? modes[0];
  return { state: state === 'off' || state === 'unknown' ? usual : state };
};

/** `input_number` holds a float, so 5 reads "5.0"; `counter` holds a whole number. */
function numeric(min: string, max: string, write: (value: number) => string): Services {
  const limits = (entity: Target) =>
    [attribute(entity, min, -Infinity), attribute(entity, max, Infinity)] as const;
  const step =
    (sign: number): Effect =>
    (_, entity) => ({
      state: write(
        clamp((Number(entity.state) || 0) + sign * attribute(entity, 'step', 1), ...limits(entity)),
      ),
    });
  return {
    set_value: (data, entity) => ({ state: write(number(data, 'value', ...limits(entity))) }),
    increment: step(1),
    decrement: step(-1),
  };
}

const floats = numeric('min', 'max', (value) => (Number.isInteger(value) ? value.toFixed(1) : String(value)));
const text: Services = { set_value: (data) => ({ state: oneOf(data, 'value', undefined) }) };

const selectAt =
  (index: (now: number) => number): Effect =>
  ({ cycle = true }, { state, attributes }) => {
    const options = listOf(attributes.options);
    const wanted = index(options.indexOf(state));
    return { state: cycle ? options.at(wanted % options.length) : options[wanted] };
  };

const select: Services = {
  select_option: (data, { attributes }) => ({ state: oneOf(data, 'option', attributes.options) }),
  select_next: selectAt((now) => now + 1),
  select_previous: selectAt((now) => now - 1),
  select_first: selectAt(() => 0),
  select_last: selectAt(() => -1),
  set_options(data, { state }) {
    const options = listOf(data.options);
    return { state: options.includes(state) ? state : options[0], attributes: { options } };
  },
};

const setDateTime: Effect = ({ datetime, date, time, timestamp }) => {
  const instant = new Date(Number(timestamp) * 1000);
  const written = timestamp ? instant.toLocaleString('sv') : (datetime ?? [date, time].join(' '));
  return {
    state: String(written)
      .trim()
      .replace('T', ' ')
      .replace(/(^| )\d\d:\d\d$/, '$&:00'),
  };
};

/** By domain. */
export const EFFECTS: Record<string, Services> = {
  light: onOff(lightOn, lightOff),
  switch: onOff(),
  group: onOff(),
  input_boolean: onOff(),
  automation: onOff(),
  siren: onOff(),
  humidifier: { ...onOff(), set_humidity: sets('humidity'), set_mode: sets('mode') },
  cover: {
    ...openClose('cover'),
    set_cover_tilt_position: (data) => ({
      attributes: { current_tilt_position: number(data, 'tilt_position', 0, 100) },
    }),
  },
  valve: openClose('valve'),
  lock: { lock: becomes('locked'), unlock: becomes('unlocked'), open: becomes('open') },
  fan: {
    ...onOff(
      (data, entity) =>
        'percentage' in data ? setFan(data, entity) : { state: 'on', attributes: pick(data, 'preset_mode') },
      (_, { attributes }) => ('percentage' in attributes ? fanAt(0) : { state: 'off' }),
    ),
    set_percentage: setFan,
    increase_speed: stepFan(1),
    decrease_speed: stepFan(-1),
    set_preset_mode: sets('preset_mode'),
    set_direction: sets('direction'),
    oscillate: ({ oscillating }) => ({ attributes: { oscillating } }),
  },
  climate: {
    ...onOff(climateOn),
    set_hvac_mode: setMode,
    set_temperature: setTemperature,
    set_humidity: sets('humidity'),
    set_preset_mode: sets('preset_mode'),
    set_fan_mode: sets('fan_mode'),
    set_swing_mode: sets('swing_mode'),
  },
  input_number: floats,
  number: floats,
  counter: {
    ...numeric('minimum', 'maximum', String),
    reset: (_, entity) => ({ state: attribute(entity, 'initial', 0) }),
  },
  input_text: text,
  text,
  input_select: select,
  select,
  input_button: pressed,
  button: pressed,
  input_datetime: { set_datetime: setDateTime },
  time: { set_value: setDateTime },
};
