// Options that several commands have.
import { DEFAULT_SETTINGS } from '../../../lib/base/events/event';
import { CONFIG_FILE, type Declarations } from '../declaration';
import * as type from '../values';

export const SUBJECT_ARGUMENT = {
  '[subject]': `a Node-RED flow (.json), EPL (.epl) or a model; by default the subject in ${CONFIG_FILE}, or else flows.json`,
};

/** How a subject runs. */
export const RUNTIME = {
  seed: {
    ...type.wholeNumber(0),
    help: 'the seed of every random choice',
    defaultText: `${DEFAULT_SETTINGS.seed}`,
  },
  start: {
    ...type.instant,
    help: 'the date and time at which a run starts',
    defaultText: new Date(DEFAULT_SETTINGS.start).toISOString().replace('.000', ''),
  },
  timezone: {
    ...type.timezone,
    help: 'such as Europe/Rome',
    defaultText: "the scenario's, or UTC",
  },
  tab: { ...type.text('name'), help: 'run this tab only' },
  env: {
    ...type.map<string | number | boolean>('name=value'),
    help: 'an environment variable for the flow; repeats',
  },
  notSecret: {
    ...type.several(type.text('name')),
    help: 'variables and fields that hold no secret, so that traces show their values',
  },
  nodes: {
    ...type.map('type=choice', ['real', 'pass', 'script'] as const),
    writtenAs: 'node',
    help: 'for a contributed node type: real, pass or script; repeats',
  },
  devices: { ...type.jsonObject, help: 'simulated devices that answer the flow, by name' },
  modules: { ...type.several(type.file), help: 'files with devices and mocks of your own' },
  allowModules: {
    ...type.several(type.text('name')),
    writtenAs: 'allowModule',
    help: 'let function nodes import these modules, which are not mocked',
  },
  userDir: {
    ...type.folder,
    help: 'where contributed nodes and modules are',
    defaultText: "the flow's folder, then ~/.node-red",
  },
  credentials: {
    ...type.jsonObject,
    help: "for contributed nodes that run: credentials, by a node's id or name",
  },
  settings: { ...type.file, help: "Node-RED's settings.js, for context stores and functionGlobalContext" },
  contextStores: {
    ...type.map('name=kind'),
    writtenAs: 'contextStore',
    help: 'a context store: memory or persistent; repeats',
  },
  globalContext: { ...type.jsonObject, help: 'what functionGlobalContext holds' },
  nodeRed: { ...type.folder, help: 'the folder in which the Node-RED to run on is installed' },
  timeout: { ...type.duration, help: 'the processor time that one message may take', defaultText: '5s' },
  memory: {
    ...type.wholeNumber(256),
    placeholder: 'megabytes',
    help: 'the memory that a worker may use',
    defaultText: '1024',
  },
  json: { ...type.onOff, help: 'print the result as JSON', cliOnly: true },
} satisfies Declarations;

export const RUN = {
  ...RUNTIME,
  until: {
    ...type.durationOrText,
    help: 'how long a run lasts, such as 30s or 2h',
    defaultText: "to the scenario's last line",
  },
} satisfies Declarations;

export const SUITE = {
  ...RUN,
  concurrency: { ...type.wholeNumber(1), help: 'the most workers at once', defaultText: 'one for each core' },
  scenario: {
    ...type.several(type.file),
    placeholder: 'path',
    help: 'files of tests or scenarios, or folders of them',
  },
  spec: { ...type.file, help: 'a specification, or a file of rules, that every run must satisfy' },
  monitor: {
    ...type.text('name'),
    help: 'the monitor node whose probes the specification sees',
    defaultText: 'all',
  },
  ignore: {
    ...type.several(type.text('field')),
    help: 'fields that do not count in traces, as payload.id or CHANNEL:payload.id',
  },
  tolerance: {
    ...type.map<string | number>('field=amount'),
    help: 'such as payload=0.5, payload=2% or time=250ms; repeats',
  },
} satisfies Declarations;

export const STRICT = {
  ...type.onOff,
  help: 'count it as a failure if a scenario ends while a specification still waits for an event',
  defaultText: 'on; --no-strict turns it off',
  negatable: true,
} as const;

export const WRITE_AS = {
  ...type.choice('format', ['yaml', 'jsonl']),
  help: 'the form of new tests: yaml, or jsonl with an approved trace',
  defaultText: 'jsonl; init sets yaml',
} as const;

export const JUNIT = { ...type.file, help: 'also write the result as JUnit XML', cliOnly: true } as const;
