import { QueueAddress } from '../../../lib/mutation/queue/address';
import type { Shard } from '../../../lib/mutation/results';
import { parseShard } from '../../../lib/mutation/shards/shard';
import { FITNESS_NAMES } from '../../../lib/mutation/strategies/search';
import { parseBudget, parseStrategy, STRATEGY_NAMES } from '../../../lib/mutation/strategies/options';
import { LIMITS } from '../../../lib/subjects/graph/model';
import {
  CACHE_FOLDER,
  MARKS_FILE,
  ownSectionOnly,
  type CommandDeclaration,
  type Declarations,
} from '../declaration';
import * as type from '../values';
import { RUN, STRICT, SUBJECT_ARGUMENT, SUITE, WRITE_AS } from './shared';

export const CAMPAIGN = {
  ...SUITE,
  strict: STRICT,
  marks: {
    ...type.file,
    help: 'the marks on equivalent mutants',
    defaultText: `${MARKS_FILE} beside the config file`,
  },
  oracle: {
    ...type.choice('which', ['specification', 'both']),
    help: 'with a specification: whether it alone kills mutants, or a changed trace too',
  },
  sample: {
    ...type.wholeNumber(1, LIMITS.sample),
    help: 'for a graph or machine: the most mutants to draw',
    defaultText: '2000',
  },
  cache: { ...type.onOff, help: 'run everything, and neither use nor keep earlier results', default: true },
  cacheDir: {
    ...type.folder,
    help: 'where results are kept',
    defaultText: `${CACHE_FOLDER} beside the config file`,
  },
} satisfies Declarations;

const REPORT = {
  out: {
    ...type.folder,
    help: 'where mutation.json and index.html go',
    default: 'shakedown-report',
    notInEditor: true,
  },
  minScore: { ...type.percentage, help: 'exit 1 under this score', cliOnly: true },
} satisfies Declarations;

const compareTimes = {
  ...type.onOff,
  help: 'for EPL: the same rows at other times or in another order kill a mutant too',
};

/** A fault is not an `InvalidValue`, whose message would quote the address with its password. */
const queue: type.ValueType<string | QueueAddress> = {
  form: 'single',
  placeholder: 'address',
  parse: (text) => new QueueAddress(text),
};

const ids = type.several(type.text('id'));

export const MUTATION = {
  mutate: {
    summary: 'put faults into the subject, and report those that no scenario notices',
    arguments: SUBJECT_ARGUMENT,
    runsSubject: true,
    options: {
      ...CAMPAIGN,
      ...REPORT,
      strategy: {
        ...type.single('name', parseStrategy),
        help: `the order in which mutants run: ${STRATEGY_NAMES.join(', ')}`,
        defaultText: 'all',
      },
      fitness: {
        ...type.choice('kind', FITNESS_NAMES),
        help: 'what emt and guided rank mutants by: kills, or graded, which also counts reach and change',
        defaultText: 'kills',
      },
      budget: {
        ...type.single<number | string>('percent', parseBudget),
        help: 'the most mutants to run, such as 30% of them all',
      },
      time: {
        ...type.duration,
        help: 'end within this time, and estimate the score from a random sample if not all mutants ran',
        ownSectionOnly: true,
        notInEditor: true,
      },
      since: {
        ...type.text('revision'),
        help: 'mutate only the nodes or statements that differ from this git revision, such as main',
        ownSectionOnly: true,
        notInEditor: true,
      },
      fullMatrix: {
        ...type.onOff,
        help: 'run every scenario on a mutant, and not only up to the first that kills it',
      },
      narrow: {
        ...type.onOff,
        help: 'run the whole flow for every mutant, and not only the nodes that can matter',
        default: true,
      },
      search: {
        ...type.duration,
        help: 'then search this long for scenarios that kill the survivors, for the report',
        notInEditor: true,
      },
      searchTries: {
        ...type.wholeNumber(0),
        help: 'the most scenarios for that search to try',
        notInEditor: true,
      },
      compareTimes,
      shard: {
        ...type.single<string | Shard>('n/of', parseShard),
        help: 'run one part of the mutants, such as 2/8, for "merge" to join',
        notInEditor: true,
      },
      queue: {
        ...queue,
        help: 'run the mutants on the workers of this Redis, such as redis://host:6379',
        notInEditor: true,
      },
    },
  },
  merge: {
    summary: 'join the shards of "mutate --shard" into the report of the whole campaign',
    arguments: { '<path...>': "the shards' files, or folders that hold them" },
    options: { ...REPORT, json: RUN.json },
  },
  worker: {
    summary: 'run mutants for "mutate --queue"; whoever can write to the queue can run code here',
    options: {
      queue: { ...queue, help: 'the Redis to take mutants from, such as redis://host:6379' },
      concurrency: { ...SUITE.concurrency, help: 'the most mutants at once' },
      nodeRed: RUN.nodeRed,
      userDir: { ...RUN.userDir, defaultText: 'the current folder' },
    },
  },
  improve: {
    summary: 'search for scenarios that kill the surviving mutants, and write them',
    arguments: SUBJECT_ARGUMENT,
    runsSubject: true,
    options: {
      ...CAMPAIGN,
      out: {
        ...type.folder,
        help: 'where new scenarios go',
        defaultText: 'the folder of scenarios, or tests',
        ownSectionOnly: true,
        notInEditor: true,
      },
      report: {
        ...type.folder,
        help: 'where the report goes, with the traces of each kill',
        default: 'shakedown-report/improve',
        notInEditor: true,
      },
      time: {
        ...type.duration,
        help: 'how long the whole command may take',
        defaultText: '30s, unless there is --tries',
      },
      writeAs: WRITE_AS,
      tries: { ...type.wholeNumber(0), help: 'the most scenarios to try' },
      mutants: { ...ids, writtenAs: 'mutant', help: 'look for these survivors only', notInEditor: true },
      inputs: {
        ...type.several(type.text('name')),
        writtenAs: 'input',
        help: 'make events for these channels or topics only',
      },
      definitions: {
        ...type.several(type.file),
        writtenAs: 'definition',
        help: 'generator definitions or JSON Schemas that events keep to',
      },
      compareTimes,
    },
  },
  mark: {
    summary: 'mark mutants as equivalent, which leaves them out of the score, or list the marks',
    arguments: SUBJECT_ARGUMENT,
    runsSubject: true,
    options: {
      ...RUN,
      marks: CAMPAIGN.marks,
      ...ownSectionOnly({
        mutant: { ...ids, help: 'mark these mutants', conflicts: ['remove', 'prune'] },
        note: { ...type.text('text'), help: 'why they are equivalent', conflicts: ['remove', 'prune'] },
        remove: { ...ids, help: 'remove the marks of these mutants', conflicts: ['prune'] },
        prune: { ...type.onOff, help: 'remove the marks whose mutant is gone' },
      }),
    },
  },
} satisfies Record<string, CommandDeclaration>;
