// Turns the form of a mutate or emt node, over the config file, into the arguments of the mutate job.
import fs from 'node:fs';
import path from 'node:path';
import type { Node, NodeAPI } from 'node-red';
import type { mutate, MutateOptions } from '../../app/jobs/mutate';
import { CACHE_FOLDER, MARKS_FILE } from '../../app/options/declaration';
import { loadProject } from '../../app/project';
import type { Scenario } from '../../lib/base/events/event';
import { approvedTracePath, findScenarios } from '../../lib/base/events/scenario-files';
import type { Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { readDuration } from '../../lib/base/time/duration';
import { canonicalTimezone } from '../../lib/base/time/instant';
import { parseBudget, parseStrategy } from '../../lib/mutation/strategies/options';
import type { MonitorNode } from '../../app/node-logic/monitor/contract';
import { Deployment } from '../shared/deployed';
import { tabOf } from '../shared/tab';
import { userPath } from '../shared/user-files';
import { wholeNumber } from '../../app/node-logic/shared/whole-number';
import { DEFAULTS, type MutateSettings } from './settings';

/** The subject is a deployed tab, unless EPL is given, which the flows' config file does not concern. */
export function jobOf(
  RED: NodeAPI,
  node: Node,
  settings: MutateSettings,
  epl?: Source,
): Parameters<typeof mutate> {
  const deployment = new Deployment(RED);
  const configured = epl ? {} : deployment.options('mutate');
  const tab = settings.tab || tabOf(node);
  const options = { ...configured, ...formOptions(settings), tab };
  const specification = specificationOf(RED, settings);
  if (specification) Object.assign(options, { monitor: settings.monitor, oracle: 'specification' });
  if (isChosen(settings, 'oracle')) options.spec = undefined;
  if (options.spec !== undefined) userPath(RED, options.spec);

  const isOtherTab = (): boolean =>
    !deployment.flow.some(
      (each) =>
        each.type === 'tab' && [each.id, each.label].includes(tab) && deployment.isConfiguredTab(each),
    );
  const scenarios = scenariosOf(
    RED,
    settings,
    configured.tab !== undefined && isOtherTab() ? [] : (configured.scenario ?? []),
  );
  const project = epl ? loadProject(epl, options) : deployment.loadFlows(options);
  const ownMarks = userPath(RED, MARKS_FILE);
  const marks =
    options.marks ?? (fs.existsSync(ownMarks) ? ownMarks : path.join(deployment.folder, MARKS_FILE));
  const cache = (options.cache ?? true) && deployment.isWritable;
  return [
    { ...project, ...(specification && { specification }) },
    scenarios,
    {
      ...options,
      title: epl?.name ?? String(deployment.flow.find(({ id }) => id === tab)?.label ?? tab),
      marks: userPath(RED, marks),
      cache,
      cacheDir: cache ? userPath(RED, options.cacheDir ?? CACHE_FOLDER) : undefined,
    },
  ];
}

/** A field that is empty, or that was saved at its default untouched, leaves the choice to the config file. */
function isChosen(settings: MutateSettings, name: keyof MutateSettings): boolean {
  const text = String(settings[name]).trim();
  return text !== '' && (text !== String(DEFAULTS[name]) || settings.chosen.includes(name));
}

function formOptions(settings: MutateSettings): MutateOptions {
  const readers: { [Name in keyof MutateOptions & keyof MutateSettings]?: () => MutateOptions[Name] } = {
    seed: () => wholeNumber(settings.seed, 'the seed', 0),
    timezone: () => timezoneOf(settings.timezone.trim()),
    until: () => readDuration(settings.until, 'the length of a run'),
    time: () => readDuration(settings.time, 'the time limit'),
    search: () => readDuration(settings.search, 'the time to search'),
    strategy: () => parseStrategy(settings.strategy),
    budget: () => parseBudget(settings.budget),
    concurrency: () => wholeNumber(settings.concurrency, 'the number of processes', 1),
    fullMatrix: () => settings.fullMatrix,
    cache: () => settings.cache,
  };
  const chosen = Object.entries(readers).filter(([name]) => isChosen(settings, name as keyof MutateSettings));
  return Object.fromEntries(chosen.map(([name, read]) => [name, read()]));
}

function timezoneOf(name: string): string {
  if (canonicalTimezone(name)) return name;
  throw new InputError(`"${name}" is not a time zone; write one such as Europe/Rome`);
}

/** The config file's serve a node that has none of its own. */
function scenariosOf(RED: NodeAPI, settings: MutateSettings, configured: string[]): Scenario[] {
  const typed = settings.scenarios.map(({ name, text }, index) => ({
    name: name || `scenario ${index + 1}`,
    text,
  }));
  const paths = settings.path.trim() ? [settings.path] : typed.length > 0 ? [] : configured;
  const found = findScenarios(paths.map((name) => userPath(RED, name)));
  // A link in the folder may lead out of it.
  for (const scenario of found)
    for (const file of [scenario.file, approvedTracePath(scenario)]) userPath(RED, file);
  const all = [...typed, ...found];
  if (all.length === 0) throw new InputError('there is no scenario; add one, or name a file or folder');
  const names = new Set<string>();
  for (const { name } of all) {
    if (names.has(name)) throw new InputError(`two scenarios are called "${name}"; rename one`);
    names.add(name);
  }
  return all;
}

function specificationOf(RED: NodeAPI, { oracle, monitor }: MutateSettings): Source | undefined {
  if (oracle !== 'specification') return undefined;
  const specification = (RED.nodes.getNode(monitor) as MonitorNode | null)?.specification;
  if (specification) return specification;
  throw new InputError('the oracle is a specification, so choose a monitor that has one typed into it');
}
