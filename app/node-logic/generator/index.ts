import type { Node, NodeAPI } from 'node-red';
import { fromTagged } from '../../../lib/base/events/tagged';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import type { GenerateOptions, Generation } from '../../../lib/generate';
import { InputError } from '../../../lib/base/input/input-error';
import { servePlayback } from '../shared/playback';
import { play } from '../shared/player';
import { readInterval } from '../shared/interval';
import { defineNode, type Message, type NodeParts } from '../shared/define-node';
import { eventGenerator } from '../shared/engines';
import { wholeNumber } from '../shared/whole-number';
import { messagesOf } from './messages';

export const TYPE = 'shakedown-generator';
const DEFAULTS = {
  definition: '',
  pace: 'rate',
  interval: '1s',
  count: '',
  seed: '1',
  topic: '',
  loop: false,
  autostart: false,
  aim: false,
};

type Parts = NodeParts<typeof DEFAULTS>;

/** Finds the conditions on a live node's tab. */
type Aim = (node: Node, signal: AbortSignal) => Promise<GenerateOptions>;

export function defineGenerator(RED: NodeAPI, host?: HeadlessHost, aim?: Aim): void {
  defineNode(RED, host, {
    type: TYPE,
    defaults: DEFAULTS,
    build(parts) {
      if (host?.hasScenario()) return parts.onInput(() => undefined);
      const { node, settings } = parts;
      if (host && settings.aim)
        node.warn('a headless run does not aim; make a scenario with "shakedown generate --for"');
      generate(RED, parts, settings.aim ? aim : undefined);
    },
  });
}

function generate(RED: NodeAPI, parts: Parts, aim?: Aim): void {
  const { node, settings, show } = parts;
  const { Generation, readDefinition } = eventGenerator();
  const definition = readDefinition({ name: 'definition', text: settings.definition });
  const saved = { seed: wholeNumber(settings.seed, 'seed'), count: wholeNumber(settings.count, 'count') };
  const interval = intervalOf(settings);
  new Generation(definition, { count: saved.count }).eventBlocks();
  let warned = false;

  const prepare = async (msg: Message, signal: AbortSignal): Promise<Generation> => {
    const options: GenerateOptions = {
      seed: wholeNumber(msg.seed, 'msg.seed') ?? saved.seed,
      count: wholeNumber(msg.count, 'msg.count') ?? saved.count,
      flat: false,
    };
    if (aim) {
      show(() => ({ fill: 'blue', shape: 'ring', text: RED._('status.aiming') }));
      Object.assign(options, await aim(node, signal));
    }
    const generation = new Generation(definition, options);
    if (!warned) for (const warning of generation.warnings) node.warn(warning);
    warned = true;
    return generation;
  };

  servePlayback(RED, parts, {
    status: { busy: 'status.sending', ended: 'status.sent' },
    async play(msg, signal, emit) {
      const timing = { topic: settings.topic, interval, endless: settings.loop && interval > 0 };
      const lines = messagesOf(await prepare(msg, signal), timing);
      return play(lines, 1, signal, ({ data }) => data === undefined || emit(fromTagged(data) as Message));
    },
  });
}

function intervalOf({ pace, interval }: Parts['settings']): number {
  if (pace === 'all') return 0;
  if (pace !== 'rate') throw new InputError(`the pace "${pace}" is neither "rate" nor "all"`);
  return readInterval(interval);
}
