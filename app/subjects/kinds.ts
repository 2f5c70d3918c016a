// The kinds of subject. An engine is loaded only in a worker, and only for a subject of its kind.
import { readSource, type Source } from '../../lib/base/input/files';
import type { Subject, SubjectDescription } from '../../lib/kernel/subject';
import type { EplOptions } from '../../lib/subjects/epl/subject';
import type { EmbeddedLanguage } from '../../lib/subjects/flow/model/embedded-language';
import type { FlowOptions } from '../../lib/subjects/flow/model/options';
import { locateNodeRed, nodeRedIn } from '../../lib/subjects/flow/runtime/locate';
import type { Sampling } from '../../lib/subjects/graph/mutants/sample';
import { isModel } from '../../lib/subjects/graph/read/format';
import { lazy } from '../node-logic/shared/engines';

export interface SubjectOptions extends Partial<Omit<FlowOptions, 'modules'>>, EplOptions, Sampling {
  modules?: (string | Source)[];
  /** Without `nodeRed`, the folder from which the search for one starts. */
  nodeRedNear?: string;
}

export interface SubjectKind<Options = unknown> {
  recognises(source: Source): boolean;
  /** Takes in the other files that a source needs, as a description must hold all that its subject is. */
  complete?(source: Source): Source;
  /** Picks the options that concern this kind. They travel to workers and into the cache's keys. */
  options(given: SubjectOptions): Options;
  open(description: SubjectDescription<Options>): Promise<Subject>;
  /** Whether an event's fields go in as they are, and not as a message's payload. */
  takesFlatEvents: boolean;
  /** How `init` speaks of the subject, of its first scenario, and of the guesses in that. */
  words: { subject: string; input: string; values?: string };
}

const EPL_NODE = 'shakedown-epl';

const classImports = lazy<typeof import('../../lib/subjects/classes/imports')>(
  '../../lib/subjects/classes/imports',
  __filename,
);

const classes: SubjectKind<object> = {
  recognises: ({ name }) => /\.use$/i.test(name),
  complete: (source) => (/\bimport\b/.test(source.text) ? classImports().withImports(source) : source),
  options: () => ({}),
  open: async (description) =>
    (await import('../../lib/subjects/classes/subject.js')).openClasses(description),
  takesFlatEvents: true,
  words: { subject: 'model', input: 'an event for each class and operation', values: 'values' },
};

export const isEplFile = (name: string): boolean => /\.epl$/i.test(name);

const epl: SubjectKind<EplOptions> = {
  recognises: ({ name }) => isEplFile(name),
  options: ({ compareTimes }) => ({ compareTimes }),
  open: async (description) => (await import('../../lib/subjects/epl/subject.js')).openEpl(description),
  takesFlatEvents: true,
  words: { subject: 'query', input: 'an event for each type', values: 'values' },
};

const graph: SubjectKind<Sampling> = {
  recognises: isModel,
  options: ({ sample, seed }) => ({ sample, seed }),
  open: async (description) => (await import('../../lib/subjects/graph/subject.js')).openModel(description),
  takesFlatEvents: true,
  words: { subject: 'model', input: 'a short walk' },
};

export const flow: SubjectKind<FlowOptions> = {
  recognises: () => true,
  options: (given) => ({
    tab: given.tab,
    monitor: given.monitor,
    settings: given.settings,
    settingsSnapshot: given.settingsSnapshot,
    contextStores: given.contextStores,
    globalContext: given.globalContext,
    allowModules: given.allowModules,
    nodes: given.nodes,
    devices: given.devices,
    modules: given.modules?.map((module) => (typeof module === 'string' ? readSource(module) : module)),
    userDir: given.userDir,
    credentials: given.credentials,
    realPackages: given.realPackages,
    nodeRed: given.nodeRed ? nodeRedIn(given.nodeRed) : locateNodeRed([given.nodeRedNear ?? '.', '.']),
  }),
  async open(description) {
    const [{ openFlow }, { nodePack }] = await Promise.all([
      import('../../lib/subjects/flow/subject.js'),
      import('../node-logic/pack.js'),
    ]);
    const languages = new Map<string, EmbeddedLanguage>();
    // The compiler is loaded only for a flow that needs it.
    if (description.source.text.includes(EPL_NODE))
      languages.set(EPL_NODE, (await import('./epl-in-flows.js')).eplInFlows);
    return openFlow(description, nodePack, languages);
  },
  takesFlatEvents: false,
  words: { subject: 'flow', input: 'an event for each source', values: 'payloads' },
};

/** The first that recognises a source is its kind. */
export const KINDS: Record<string, SubjectKind> = { classes, epl, graph, flow };

export function kindOf({ kind }: Pick<SubjectDescription, 'kind'>): SubjectKind {
  const found = KINDS[kind];
  if (!found) throw new Error(`there is no kind of subject called "${kind}"`);
  return found;
}
