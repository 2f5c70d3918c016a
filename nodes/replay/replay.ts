import path from 'node:path';
import type { NodeAPI } from 'node-red';
import { DEFAULT_SETTINGS, type Scenario, type ScenarioLine } from '../../lib/base/events/event';
import { fromTagged } from '../../lib/base/events/tagged';
import type { HeadlessHost } from '../../lib/subjects/flow/runtime/node-pack';
import { InputError } from '../../lib/base/input/input-error';
import { isJsonObject } from '../../lib/base/input/json';
import { withScratchFolder } from '../../lib/base/input/scratch';
import { buttonRoute } from '../shared/admin';
import { defineNode, type Message, type NodeParts } from '../shared/define-node';
import { scenarioReader, userFiles } from '../shared/engines';
import { typedInput } from '../shared/typed-input';
import { servePlayback } from '../shared/playback';
import { play } from '../shared/player';
import { IMPORT_DEFAULTS, importInBackground, playsAsItIs } from './recording';

const TYPE = 'shakedown-replay';
const DEFAULTS = {
  source: 'text',
  scenario: '',
  file: '',
  fileType: 'str',
  ...IMPORT_DEFAULTS,
  channel: '',
  speed: 1,
  autostart: false,
};

type Parts = NodeParts<typeof DEFAULTS>;
/** Lends the scenario that a message starts. */
type ScenarioSource = (
  msg: Message,
  signal: AbortSignal,
  use: (scenario: Scenario) => Promise<boolean>,
) => Promise<boolean>;

export default function register(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, {
    type: TYPE,
    defaults: DEFAULTS,
    build(parts) {
      if (host?.hasScenario()) parts.onInput(() => undefined);
      else if (host && parts.settings.source === 'file') {
        parts.node.warn('a headless run reads no files; give this file as the scenario instead');
        parts.onInput(() => undefined);
      } else replay(RED, parts);
    },
  });
  if (host) return;
  buttonRoute(RED, TYPE, 'play');
  buttonRoute(RED, TYPE, 'cancel', { cancel: true });
}

function replay(RED: NodeAPI, parts: Parts): void {
  const { settings } = parts;
  const speed = Number(settings.speed);
  if (!(speed > 0)) throw new InputError(`the speed "${settings.speed}" is not a number above 0`);
  const withScenario = scenarioSource(RED, parts);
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

function scenarioSource(RED: NodeAPI, { node, settings, show }: Parts): ScenarioSource {
  if (settings.source !== 'file') {
    const scenario = { name: node.name || 'scenario', text: settings.scenario };
    scenarioReader().checkScenario(scenario, DEFAULT_SETTINGS);
    return (_msg, _signal, use) => use(scenario);
  }
  const fileFor = typedInput(RED, node, settings.file, settings.fileType);
  const { timeField, fields, timezone, importFlags } = settings;
  const choices = { timeField, fields, timezone, importFlags };
  return async (msg, signal, use) => {
    const name = await fileFor(msg);
    if (typeof name !== 'string' || name.trim() === '') throw new InputError('no scenario file is named');
    const file = userFiles().userPath(RED, name);
    if (playsAsItIs(file, choices)) return use({ name, file });
    show(() => ({ fill: 'blue', shape: 'ring', text: RED._('status.reading') }));
    return withScratchFolder(async (folder) => {
      const target = path.join(folder, `${path.basename(file)}.jsonl`);
      const warnings = await importInBackground({ file, target, settings: choices }, signal);
      for (const warning of warnings) node.warn(warning);
      return use({ name, file: target });
    });
  };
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
