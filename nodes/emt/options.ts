import type { Node, NodeAPI } from 'node-red';
import { campaignOf } from '../../app/jobs/mutate';
import { isEplFile } from '../../app/subjects/kinds';
import { readSource, type Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { parseJson } from '../../lib/base/input/json';
import type { CampaignOptions } from '../../lib/mutation/campaign';
import { FITNESS_NAMES } from '../../lib/mutation/strategies/search';
import { userPath } from '../shared/user-files';
import type { Message } from '../../app/node-logic/shared/define-node';
import { tabOf } from '../shared/tab';
import { refuseNewer } from '../../app/node-logic/shared/version';
import { STEP_DEFAULTS, type StepSettings } from './settings';
import { jobOf } from '../mutate/job';
import { DEFAULTS, type MutateSettings } from '../mutate/settings';
import { deployedNodes } from '../shared/deployed';

type Scenarios = Pick<MutateSettings, 'scenarios' | 'path'>;

/** The campaign that a seeding step's settings describe, with what the message overrides. */
export function searchOptions(
  RED: NodeAPI,
  node: Node,
  settings: StepSettings<'seed'>,
  msg: Message,
): CampaignOptions {
  // In the palette node, `z` is that node, which cannot check its own version.
  refuseNewer(deployedNodes(RED).find(({ id, type }) => id === node.z && type === 'shakedown-emt'));
  const overridden = (name: 'seed' | 'budget' | 'strategy'): string => String(msg[name] ?? settings[name]);
  const strategy = overridden('strategy').trim().toLowerCase() || 'emt';
  if (strategy !== 'emt' && strategy !== 'guided')
    throw new InputError(`the loop's strategy is emt or guided; for "${strategy}", use a mutate node`);
  const oracle = settings.oracle.trim().toLowerCase() || 'trace';
  if (oracle !== 'trace' && oracle !== 'specification')
    throw new InputError(`the oracle is trace or specification, not "${settings.oracle}"`);
  const own = { scenarios: scenarioList(msg.scenarios ?? settings.scenarios), path: settings.path };
  // A subflow's form does not record what the user set, so here a default always gives way to the config file.
  const unlessDefault = (name: 'budget' | 'strategy', value: string): string =>
    msg[name] === undefined && value === STEP_DEFAULTS.seed[name] ? '' : value;
  const asMutate = {
    ...DEFAULTS,
    ...settings,
    ...(own.scenarios.length > 0 || own.path.trim() ? own : { ...own, ...borrowedScenarios(RED, node) }),
    monitor: monitorId(RED, settings.monitor.trim()),
    seed: overridden('seed'),
    budget: unlessDefault('budget', overridden('budget').trim() || '100%'),
    strategy: unlessDefault('strategy', strategy),
    oracle,
    cache: false,
    chosen: msg.seed === undefined ? [] : ['seed'],
  };
  const [project, scenarios, options] = jobOf(
    RED,
    node,
    asMutate,
    eplSource(RED, settings.epl.trim(), msg.epl),
  );
  return campaignOf(project, scenarios, {
    budget: STEP_DEFAULTS.seed.budget,
    ...options,
    fitness: FITNESS_NAMES.find((name) => name === msg.fitness) ?? options.fitness,
    strategy: options.strategy === 'guided' ? 'guided' : 'emt',
  });
}

/** Only a setting can name a file; a message holds the text itself. */
function eplSource(RED: NodeAPI, setting: string, sent: unknown): Source | undefined {
  if (sent === undefined && isEplFile(setting)) return readSource(userPath(RED, setting));
  if (sent === undefined && setting === '') return undefined;
  const text = sent ?? setting;
  if (typeof text !== 'string') throw new InputError('msg.epl must be the text of an EPL module');
  return { name: 'query.epl', text };
}

function scenarioList(written: unknown): Scenarios['scenarios'] {
  const list = typeof written === 'string' ? parseJson(written.trim() || '[]', 'scenarios') : written;
  const isScenario = (item: { text?: unknown } | null): boolean => typeof item?.text === 'string';
  if (Array.isArray(list) && list.every(isScenario)) return list as Scenarios['scenarios'];
  throw new InputError('the scenarios must be a list such as [{"name": "hot", "text": "its lines"}]');
}

/** A subflow's form has no editor for scenarios, and a mutate node's has. */
function borrowedScenarios(RED: NodeAPI, node: Node): Partial<Scenarios> {
  const lenders = deployedNodes(RED).filter(
    ({ type, z }) => type === 'shakedown-mutate' && z === tabOf(node),
  );
  if (lenders.length > 1)
    throw new InputError('there is no scenario, and more than one mutate node on the tab to take them from');
  const { scenarios = [], path = '' } = (lenders[0] ?? {}) as Partial<Scenarios>;
  return { scenarios, path };
}

/** Finds a monitor by its name too, and with no name, the only one there is. */
function monitorId(RED: NodeAPI, wanted: string): string {
  const [match, rival] = deployedNodes(RED).filter(
    ({ type, name }) => type === 'shakedown-monitor' && (wanted === '' || name === wanted),
  );
  return match && !rival ? match.id : wanted;
}
