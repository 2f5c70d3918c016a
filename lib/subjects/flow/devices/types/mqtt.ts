// Devices that take commands on one MQTT topic and tell their state on another.
import { isJsonObject, type Json, type JsonObject } from '../../../../base/input/json';
import { defineDevice, type Device } from '../device-type';
import { levelOf, parsed, textOf } from '../values';

const needsTopic = ({ topic }: { topic: string }): string | undefined =>
  /^[^+#]+$/.test(topic)
    ? undefined
    : 'it needs a "topic" with no wildcards: the name that the device has in its topics';

const lastLevel = (topic: string): string => topic.slice(topic.lastIndexOf('/') + 1);

/** The state after a command, in the words that a firmware knows. */
function switched(
  isOn: boolean,
  command: Json | undefined,
  on: RegExp,
  off: RegExp,
  toggle: RegExp,
): boolean {
  const word = textOf(command).toLowerCase();
  return toggle.test(word) ? !isOn : on.test(word) || (isOn && !off.test(word));
}

const onOffToggle = (isOn: boolean, command: Json | undefined): boolean =>
  switched(isOn, command, /^on$/, /^off$/, /^toggle$/);

function tellValue({
  say,
  measure,
  state,
}: Device<{ online: string; lost: string }, { value: Json }, 'status'>): void {
  say('status', measure(state.value));
}

export const mqtt = defineDevice({
  type: 'mqtt',
  settings: { online: 'online', lost: 'offline' },
  state: { value: null as Json, on: false },
  inputs: ['command'],
  outputs: ['status', 'availability'],
  hear(device, { value = null }) {
    const isToggle = textOf(value).toLowerCase() === 'toggle';
    const words = value === 'toggle' ? ['on', 'off'] : ['ON', 'OFF'];
    const next = isToggle ? (words[Number(device.state.on)] as string) : value;
    device.set({ value: next, on: (levelOf(next) ?? 0) > 0 });
    if (device.state.value !== null) tellValue(device);
  },
  report(device) {
    if (device.state.value === null) return;
    device.set({ on: (levelOf(device.state.value) ?? 0) > 0 });
    tellValue(device);
  },
  connection: ({ say, settings }, isOnline) =>
    say('availability', isOnline ? settings.online : settings.lost),
});

type Relay<Output extends string> = Device<{ relay: number; topic: string }, { on: boolean }, Output>;

/** A device with one relay leaves the number out. */
const powerKey = (relay: number): string => `POWER${relay || ''}`;

function tellPower({ say, measure, settings, state }: Relay<'result' | 'status'>): void {
  const word = measure(state.on) ? 'ON' : 'OFF';
  say('result', { [powerKey(settings.relay)]: word });
  say('status', word);
}

export const tasmota = defineDevice({
  type: 'tasmota',
  settings: { topic: '', relay: 0 },
  state: { on: false },
  inputs: ['command'],
  outputs: ['result', 'status', 'availability'],
  check: needsTopic,
  joins: ({ topic, relay }) => ({
    command: { topic: `cmnd/${topic}/+` },
    result: { topic: `stat/${topic}/RESULT` },
    status: { topic: `stat/${topic}/${powerKey(relay)}` },
    availability: { topic: `tele/${topic}/LWT`, retain: true },
  }),
  hear(device, { value, topic = 'power0' }) {
    const [, index] = /^power(\d*)$/i.exec(lastLevel(topic)) ?? [];
    // Power0 is for all relays, and Power for the first.
    if (index === undefined || (index !== '0' && Number(index || 1) !== (device.settings.relay || 1))) return;
    device.set({ on: switched(device.state.on, value, /^(1|on|true)$/, /^(0|off|false)$/, /^(2|toggle)$/) });
    tellPower(device);
  },
  report: tellPower,
  connection: ({ say }, isOnline) => say('availability', isOnline ? 'Online' : 'Offline'),
});

function tellRelay({ say, measure, state }: Relay<'status'>): void {
  say('status', measure(state.on) ? 'on' : 'off');
}

export const shellyGen1 = defineDevice({
  type: 'shelly-gen1',
  settings: { topic: '', relay: 0 },
  state: { on: false },
  inputs: ['command'],
  outputs: ['status', 'availability'],
  every: '30s',
  check: needsTopic,
  joins: ({ topic, relay }) => ({
    command: { topic: `shellies/${topic}/relay/${relay}/command` },
    status: { topic: `shellies/${topic}/relay/${relay}` },
    availability: { topic: `shellies/${topic}/online` },
  }),
  hear(device, { value }) {
    device.set({ on: onOffToggle(device.state.on, value) });
    tellRelay(device);
  },
  report: tellRelay,
  connection: ({ say }, isOnline) => say('availability', isOnline),
});

type Shelly = Relay<'status' | 'events' | 'response'>;

/** What cancels each device's flip-back timer. */
const flipBacks = new WeakMap<Shelly, () => void>();

const statusOf = ({ settings, state, measure }: Shelly, source = 'MQTT'): JsonObject => ({
  id: settings.relay,
  source,
  output: measure(state.on),
});

function setSwitch(device: Shelly, on: boolean, flipBackSeconds = 0, source?: string): void {
  const { topic, relay } = device.settings;
  const wasOn = device.state.on;
  device.set({ on });
  flipBacks.get(device)?.();
  if (flipBackSeconds > 0)
    flipBacks.set(
      device,
      device.after(flipBackSeconds, () => setSwitch(device, !on, 0, 'timer')),
    );
  if (device.state.on === wasOn) return;
  const status = statusOf(device, source);
  const params = { ts: Date.now() / 1000, [`switch:${relay}`]: status };
  device.say('events', { src: topic, dst: `${topic}/events`, method: 'NotifyStatus', params });
  device.say('status', status);
}

function answerRpc(device: Shelly, { id = null, src, method, params }: JsonObject): void {
  if (!isJsonObject(params) || params.id !== device.settings.relay) return;
  const name = textOf(method).toLowerCase();
  const result = name === 'switch.getstatus' ? statusOf(device) : { was_on: device.state.on };
  if (name === 'switch.toggle') setSwitch(device, !device.state.on);
  else if (name === 'switch.set' && typeof params.on === 'boolean')
    setSwitch(device, params.on, Number(params.toggle_after));
  else if (name !== 'switch.getstatus') return;
  if (typeof src === 'string')
    device.say('response', { id, src: device.settings.topic, dst: src, result }, `${src}/rpc`);
}

/** The second generation and later. */
export const shelly = defineDevice({
  type: 'shelly',
  settings: { topic: '', relay: 0 },
  state: { on: false },
  inputs: ['command', 'rpc'],
  outputs: ['status', 'events', 'response', 'availability'],
  check: needsTopic,
  joins: ({ topic, relay }) => ({
    command: [{ topic: `${topic}/command/switch:${relay}` }, { topic: `${topic}/command` }],
    rpc: { topic: `${topic}/rpc` },
    status: { topic: `${topic}/status/switch:${relay}` },
    events: { topic: `${topic}/events/rpc` },
    response: { topic: '+/rpc' },
    availability: { topic: `${topic}/online`, retain: true },
  }),
  hear(device, { input, value, topic }) {
    const request = parsed(value);
    if (input === 'rpc') return isJsonObject(request) ? answerRpc(device, request) : undefined;
    const [word = '', seconds] = textOf(value).split(',');
    if (word === 'status_update') device.say('status', statusOf(device));
    else if (/^(on|off|toggle)$/.test(word) && topic !== `${device.settings.topic}/command`)
      setSwitch(device, onOffToggle(device.state.on, word), Number(seconds));
  },
  report: (device) => device.say('status', statusOf(device, 'init')),
  connection: ({ say }, isOnline) => say('availability', isOnline),
});

function tellProperties({
  say,
  measure,
  state,
}: Device<{ topic: string; base: string }, { on: boolean; properties: JsonObject }, 'status'>): void {
  const properties = Object.entries(state.properties).map(([name, value]) => [name, measure(value)]);
  say('status', {
    state: measure(state.on) ? 'ON' : 'OFF',
    ...(Object.fromEntries(properties) as JsonObject),
  });
}

export const zigbee2mqtt = defineDevice({
  type: 'zigbee2mqtt',
  settings: { topic: '', base: 'zigbee2mqtt' },
  state: { on: false, properties: {} as JsonObject },
  inputs: ['command', 'get'],
  outputs: ['status', 'availability'],
  check: needsTopic,
  joins: ({ base, topic }) => ({
    command: [{ topic: `${base}/${topic}/set` }, { topic: `${base}/${topic}/set/+` }],
    get: { topic: `${base}/${topic}/get/#` },
    status: { topic: `${base}/${topic}` },
    availability: { topic: `${base}/${topic}/availability`, retain: true },
  }),
  hear(device, { input, value, topic = '' }) {
    if (input === 'get') return tellProperties(device);
    const given = parsed(value) ?? null;
    const [, property] = /\/set\/([^/]+)$/.exec(topic) ?? [];
    const whole = isJsonObject(given) ? given : { state: given };
    const { state, ...others }: JsonObject = property ? { [property]: given } : whole;
    delete others.transition;
    // A brightness alone switches a light too.
    const byBrightness = typeof others.brightness === 'number' ? others.brightness > 0 : device.state.on;
    device.set({
      on: state === undefined ? byBrightness : onOffToggle(device.state.on, state),
      properties: { ...device.state.properties, ...others },
    });
    tellProperties(device);
  },
  report: tellProperties,
  connection: ({ say }, isOnline) => say('availability', { state: isOnline ? 'online' : 'offline' }),
});
