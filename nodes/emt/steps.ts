// The steps of the EMT loop. The message carries the population; the workers stay with the step that seeded it.
import type { Node, NodeAPI } from 'node-red';
import { InputError } from '../../lib/base/input/input-error';
import { refuseUndeployed } from '../shared/admin';
import { campaignRunner, sendReport } from '../mutate/runner';
import { defineNode, type Message, type NodeParts, type Send } from '../../app/node-logic/shared/define-node';
import type { LoopMessage, Search } from './search';
import { STEP_DEFAULTS, stepType, type StepName, type StepSettings } from './settings';

type Engine = typeof import('./search');

interface Turn<Settings> {
  engine: Engine;
  search: Search;
  settings: Settings;
  msg: LoopMessage;
  send: Send;
}

/** The seeding steps, by the id that the editor knows their loop by. */
const seeds = new Map<string, Node>();

const loadEngine = (): Promise<Engine> => import('./search.js');

export default function register(RED: NodeAPI): void {
  defineNode(RED, undefined, {
    type: stepType('seed'),
    defaults: STEP_DEFAULTS.seed,
    build: (parts) => buildSeed(RED, parts),
  });

  defineStep(RED, 'run', async ({ engine, search, msg, send }) => {
    msg.rows = await search.run(msg.evolution.generation, engine.mutantsToRun(msg.evolution));
    send(msg);
  });

  defineStep(RED, 'score', ({ engine, msg, send }) => {
    msg.evolution = engine.score(msg.evolution, msg.rows ?? []);
    send(msg);
  });

  defineStep(RED, 'breed', ({ engine, settings, msg, send }) => {
    const { newcomers, crossover, mutation } = settings;
    msg.evolution = engine.breed({ ...msg.evolution, ...engine.shares({ newcomers, crossover, mutation }) });
    send(msg);
  });

  defineStep(RED, 'stop', async ({ engine, search, settings, msg, send }) => {
    if (!search.finished && !engine.hasEnough(msg.evolution, settings)) return send([msg, null]);
    const outcome = await search.finish(settings.out);
    if (outcome) send([null, Object.assign(engine.withoutLoopState(msg), outcome)]);
  });

  RED.httpAdmin.get(
    '/shakedown/emt/:id/report',
    RED.auth.needsPermission('shakedown-emt.read'),
    (request, response) => sendReport(String(request.params.id), response),
  );
  RED.httpAdmin.post(
    '/shakedown/emt/:id/cancel',
    RED.auth.needsPermission('shakedown-emt.write'),
    (request, response) => {
      const seed = seeds.get(String(request.params.id));
      if (!seed) return refuseUndeployed(response);
      seed.receive({ cancel: true });
      response.sendStatus(202);
    },
  );
}

function buildSeed(RED: NodeAPI, parts: NodeParts<StepSettings<'seed'>>): void {
  const { node, settings, onInput } = parts;
  const id = ownerOf(node);
  const run = campaignRunner(RED, parts, { route: 'emt', id });
  seeds.set(id, node);
  node.on('close', () => seeds.delete(id));
  onInput(async (msg, send) => {
    const outcome: ReturnType<typeof run> = run(msg, async (control) =>
      (await loadEngine()).conductSearch({ RED, node, settings, msg, send, control, outcome }),
    );
    await outcome;
  });
}

/** The instance of the subflow that holds the step, or else the step itself. */
function ownerOf(node: Node & { _alias?: string }): string {
  return node._alias ? node.z : node.id;
}

function defineStep<Name extends StepName>(
  RED: NodeAPI,
  name: Name,
  act: (turn: Turn<StepSettings<Name>>) => void | Promise<void>,
): void {
  const build = ({ settings, onInput }: NodeParts<StepSettings<Name>>): void =>
    onInput(async (msg: Message, send) => {
      if (typeof msg.search !== 'string')
        throw new InputError('this step needs a message that came from an emt-seed node');
      const engine = await loadEngine();
      const search = engine.searches.get(msg.search);
      try {
        // A message can outlast its search, when that is cancelled.
        if (search) await act({ engine, search, settings, msg: msg as LoopMessage, send });
      } catch (error) {
        search?.fail(error);
      }
    });
  defineNode(RED, undefined, { type: stepType(name), defaults: STEP_DEFAULTS[name], build });
}
