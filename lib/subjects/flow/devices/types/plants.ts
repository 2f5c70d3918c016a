// Things that change with time. Each step is the exact solution of its equation, however long the step is.
import { defineDevice, type Command, type Device } from '../device-type';

const MINUTE = 60;
const HOUR = 3600;

const within = (least: number, value: number, most: number): number => Math.min(most, Math.max(least, value));

function negativeAmong(values: Record<string, number>): string | undefined {
  const name = Object.keys(values).find((key) => (values[key] as number) < 0);
  return name && `"${name}" cannot be negative`;
}

/** Sets a field of the state to the command's level. */
function follow<State>(
  device: Pick<Device<unknown, State>, 'state' | 'set' | 'level'>,
  command: Command,
  field: keyof State,
): void {
  const level = device.level(command);
  if (level !== undefined) device.set({ [field]: level } as Partial<State>);
}

export const room = defineDevice({
  type: 'room',
  settings: { outside: 10, loss: 0.1, heatRate: 3, coolRate: 3 },
  state: { temperature: 20, heating: 0, cooling: 0 },
  inputs: ['heater', 'cooler'],
  outputs: ['sensor'],
  every: '1min',
  check: ({ loss, heatRate, coolRate }) => negativeAmong({ loss, heatRate, coolRate }),
  hear: (device, command) => follow(device, command, command.input === 'heater' ? 'heating' : 'cooling'),
  advance({ settings: { outside, loss, heatRate, coolRate }, state, set }, seconds) {
    const hours = seconds / HOUR;
    // Newton's law of cooling: the present rate fades as the room nears its balance.
    const rate = state.heating * heatRate - state.cooling * coolRate - loss * (state.temperature - outside);
    set({ temperature: state.temperature + rate * (loss > 0 ? -Math.expm1(-loss * hours) / loss : hours) });
  },
  report: ({ say, measure, state }) => say('sensor', measure(state.temperature)),
});

export const tank = defineDevice({
  type: 'tank',
  settings: { capacity: 1000, fillRate: 20, drainRate: 20, demand: 0 },
  state: { level: 0, filling: 0, draining: 0, spilled: 0 },
  inputs: ['inlet', 'outlet'],
  outputs: ['sensor'],
  every: '10s',
  check: (values) =>
    negativeAmong(values) ?? (values.level > values.capacity ? '"level" is above "capacity"' : undefined),
  hear: (device, command) => follow(device, command, command.input === 'inlet' ? 'filling' : 'draining'),
  advance({ settings: { capacity, fillRate, drainRate, demand }, state, set }, seconds) {
    const level =
      state.level + ((state.filling * fillRate - state.draining * drainRate - demand) * seconds) / MINUTE;
    set({ level: within(0, level, capacity), spilled: state.spilled + Math.max(0, level - capacity) });
  },
  report: ({ say, measure, state }) => say('sensor', measure(state.level)),
});

export const battery = defineDevice({
  type: 'battery',
  settings: { capacity: 5000, chargePower: 1000, loadPower: 1000, idlePower: 0, efficiency: 1 },
  state: { charge: 50, charging: 0, discharging: 0 },
  inputs: ['charger', 'load'],
  outputs: ['sensor'],
  every: '1min',
  check(values) {
    if (values.capacity === 0) return '"capacity" cannot be 0';
    if (values.efficiency > 1) return '"efficiency" is from 0 to 1';
    return values.charge > 100 ? '"charge" is a percentage, from 0 to 100' : negativeAmong(values);
  },
  hear: (device, command) =>
    follow(device, command, command.input === 'charger' ? 'charging' : 'discharging'),
  advance({ settings: { capacity, chargePower, loadPower, idlePower, efficiency }, state, set }, seconds) {
    const watts = state.charging * chargePower * efficiency - state.discharging * loadPower - idlePower;
    set({ charge: within(0, state.charge + (100 * watts * seconds) / HOUR / capacity, 100) });
  },
  report: ({ say, measure, state }) => say('sensor', measure(state.charge)),
});

export const bin = defineDevice({
  type: 'bin',
  settings: { fillRate: 10, travelMinutes: 30 },
  state: { level: 0, called: false, emptied: 0 },
  inputs: ['truck'],
  outputs: ['sensor'],
  every: '30min',
  check: ({ fillRate, travelMinutes, level }) => negativeAmong({ fillRate, travelMinutes, level }),
  hear(device) {
    if (device.state.called) return;
    device.set({ called: true });
    device.after(device.settings.travelMinutes * MINUTE, () =>
      device.set({ level: 0, called: false, emptied: device.state.emptied + 1 }),
    );
  },
  advance: ({ settings, state, set }, seconds) =>
    set({ level: Math.min(100, state.level + (settings.fillRate * seconds) / HOUR) }),
  report: ({ say, measure, state }) => say('sensor', measure(state.level)),
});

/** For teaching. It is no model of a real body. */
export const patient = defineDevice({
  type: 'patient',
  settings: { rise: 1, dose: 1, sensitivity: 50, halfLifeMinutes: 10 },
  state: { glucose: 120, insulin: 0 },
  inputs: ['pump'],
  outputs: ['sensor'],
  every: '1min',
  check: ({ dose, sensitivity, halfLifeMinutes, glucose, insulin }) =>
    negativeAmong({ dose, sensitivity, halfLifeMinutes, glucose, insulin }),
  hear: ({ settings, state, set }) => set({ insulin: state.insulin + settings.dose }),
  advance({ settings: { rise, sensitivity, halfLifeMinutes }, state, set }, seconds) {
    const minutes = seconds / MINUTE;
    const insulin = state.insulin * 0.5 ** (minutes / halfLifeMinutes);
    set({
      insulin,
      glucose: Math.max(0, state.glucose + rise * minutes - sensitivity * (state.insulin - insulin)),
    });
  },
  report: ({ say, measure, state }) => say('sensor', measure(state.glucose)),
});
