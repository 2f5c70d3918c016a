import type { NodeAPI } from 'node-red';
import { DEFAULT_SETTINGS, type Scenario, type ScenarioLine } from '../../lib/base/events/event';
import { fromTagged } from '../../lib/base/events/tagged';
import type { HeadlessHost } from '../../lib/subjects/flow/runtime/node-pack';
import { InputError } from '../../lib/base/input/input-error';
import { isJsonObject } from '../../lib/base/input/json';
import { defineNode, type Message, type NodeParts } from './shared/define-node';
import { scenarioReader } from './shared/engines';
import { servePlayback } from './shared/playback';
import { play } from './shared/player';

export const TYPE = 'shakedown-replay';
const DEFAULTS = {
  source: 'text',
  scenario: '',
  file: '',
  fileType: 'str',
  timeField: '',
  fields: '',
  timezone: '',
  importFlags: '',
  channel: '',
  speed: 1,
  autostart: false,
};

export type Parts = NodeParts<typeof DEFAULTS>;
/** Lends the scenario that a message starts. */
export type ScenarioSource = (
  msg: Message,
  signal: AbortSignal,
  use: (scenario: Scenario) => Promise<boolean>,
) => Promise<boolean>;

/** Only a live node has `fromFile`. */
export function defineReplay(
  RED: NodeAPI,
  host?: HeadlessHost,
  fromFile?: (parts: Parts) => ScenarioSource,
): void {
  defineNode(RED, host, {
    type: TYPE,
    defaults: DEFAULTS,
    build(parts) {
      if (host?.hasScenario()) parts.onInput(() => undefined);
      else if (parts.settings.source !== 'file') replay(RED, parts, typedScenario(parts));
      else if (fromFile) replay(RED, parts, fromFile(parts));
      else {
        parts.node.warn('a headless run reads no files; give this file as the scenario instead');
        parts.onInput(() => undefined);
      }
    },
  });
}

function replay(RED: NodeAPI, parts: Parts, withScenario: ScenarioSource): void {
  const { settings } = parts;
  const speed = Number(settings.speed);
  if (!(speed > 0)) throw new InputError(`the speed "${settings.speed}" is not a number above 0`);
  const wanted = (line: ScenarioLine): boolean =>
    line.data !== undefined && (settings.channel === '' || line.channel === settings.channel);

  servePlayback(RED, parts, {
    status: { busy: 'status.playing', ended: 'status.played' },
    async play(msg, signal, emit) {
      let found = false;
      const ended = await withScenario(msg, signal, (scenario) =>
        play(linesOf(scenario), speed, signal, (line) => {
          if (!wanted(line)) return;
          found = true;
          emit(messageFor(line));
        }),
      );
      if (ended && !found && settings.channel) throw new InputError(`no event is on "${settings.channel}"`);
      return ended;
    },
  });
}

function typedScenario({ node, settings }: Parts): ScenarioSource {
  const scenario = { name: node.name || 'scenario', text: settings.scenario };
  scenarioReader().checkScenario(scenario, DEFAULT_SETTINGS);
  return (_msg, _signal, use) => use(scenario);
}

/** A scenario's lines, in the zone and for the length that its own settings give. */
function* linesOf(scenario: Scenario): Generator<ScenarioLine> {
  const { readScenario, scenarioSettings } = scenarioReader();
  const { timezone, until } = scenarioSettings(scenario, DEFAULT_SETTINGS);
  for (const line of readScenario(scenario, timezone)) {
    if (until !== undefined && line.time > until) break;
    yield line;
  }
  if (until !== undefined) yield { time: until, line: 1 };
}

function messageFor({ data = null, channel }: ScenarioLine): Message {
  const value = fromTagged(data);
  const isMessage = isJsonObject(value) && Object.getPrototypeOf(value) === Object.prototype;
  return { ...(channel !== undefined && { channel }), ...(isMessage ? value : { payload: value }) };
}
