import { MODES } from '../../../lib/adaptive/adaptive-test';
import { SIGMA_FORMS, sigmaIn } from '../../../lib/adaptive/search/sigma';
import { ENGINES } from '../../../lib/spec/engines';
import { TIME_UNITS, type TimeUnit } from '../../../lib/spec/event-time';
import { LIMITS } from '../../../lib/spec/limits';
import { CONFIG_FILE, type CommandDeclaration } from '../declaration';
import * as type from '../values';
import { RUN } from './shared';

export const TOKEN_VARIABLE = 'SHAKEDOWN_TOKEN';
export const PASSWORD_VARIABLE = 'SHAKEDOWN_MQTT_PASSWORD';

const timeUnit = {
  ...type.choice('unit', Object.keys(TIME_UNITS) as TimeUnit[]),
  help: 'what a numeric time counts',
  defaultText: 'ms',
  ownSectionOnly: true,
} as const;
const engine = { ...type.choice('name', ENGINES), default: 'fast' };
const sigma = type.single('value', (text) => sigmaIn(text) ?? type.refuse(`Give ${SIGMA_FORMS}.`));
const number = (least: number, most?: number): type.ValueType<number> => ({
  ...type.wholeNumber(least, most),
  placeholder: 'number',
});

export const CHECKING = {
  rules: {
    summary: 'print the specification that rules expand to',
    arguments: { '[file]': `rules, in YAML or JSON (default: those in ${CONFIG_FILE})` },
    options: {},
  },
  check: {
    summary: 'judge a log of JSON events by a specification',
    arguments: {
      '<spec>': 'the specification, in RML, or rules in YAML',
      '<trace>': 'the log, usually one event to a line',
    },
    options: {
      json: { ...RUN.json, help: 'print the verdict as JSON' },
      strict: { ...type.onOff, help: 'fail when the log ends while events are still due' },
      all: { ...type.onOff, help: 'go on after a violation, and report every one' },
      saveScenario: {
        ...type.file,
        help: 'write the first violation, with the events that led to it, to a new file',
      },
      timeField: {
        ...type.text('name'),
        help: 'the property that holds the time; a line with nothing else is no event',
        default: 'time',
      },
      timeUnit,
      engine: { ...engine, help: 'what runs the specification' },
    },
  },
  monitor: {
    summary: 'check events from HTTP or MQTT as they happen',
    arguments: {
      '[spec...]':
        "specifications or rules files; the first answers on the short routes (default: the config file's)",
    },
    options: {
      port: { ...number(0, 65_535), help: 'the port; 0 picks a free one', default: 8080 },
      host: {
        ...type.text('address'),
        help: 'the address to listen on; any but loopback needs a token',
        default: '127.0.0.1',
      },
      token: {
        ...type.text('text'),
        help: `what clients must send; ${TOKEN_VARIABLE} keeps it out of the process list`,
      },
      tokenFile: { ...type.file, help: 'a file that holds the token' },
      mqtt: { ...type.text('url'), help: 'check the messages of this broker, such as mqtt://127.0.0.1:1883' },
      mqttTopic: {
        ...type.several(type.text('filter')),
        help: 'what to subscribe to',
        defaultText: 'the topics in the rules',
      },
      mqttPublish: { ...type.text('topic'), help: 'publish each violation there' },
      mqttUser: { ...type.text('name'), help: 'the user name at the broker' },
      mqttPasswordFile: { ...type.file, help: `a file that holds its password; or set ${PASSWORD_VARIABLE}` },
      mqttCa: { ...type.file, help: "the certificate of the authority that signed the broker's" },
      mqttCert: { ...type.file, help: "the monitor's own certificate, if the broker asks for one" },
      mqttKey: { ...type.file, help: 'the key of that certificate' },
      mqttClientId: { ...type.text('id'), help: 'what the broker knows the monitor by' },
      data: { ...type.folder, help: 'keep the state there, across restarts and crashes' },
      fsync: {
        ...type.onOff,
        help: 'answer only once the disk has the event, so that it survives a power cut',
      },
      onChange: {
        ...type.choice('action', ['refuse', 'archive']),
        help: 'when the data was stored under another specification',
        default: 'refuse',
      },
      grace: {
        ...type.duration,
        help: 'how long probes and devices have to catch up after an outage',
        default: 5000,
        defaultText: '5s',
      },
      timeField: {
        ...type.text('name'),
        help: 'take the time from this property of events, not the wall clock',
        ownSectionOnly: true,
      },
      timeUnit,
      schemas: { ...type.file, help: 'a JSON Schema for each event type, in YAML or JSON' },
      engine: { ...engine, help: 'what judges events' },
      replies: {
        ...type.choice('style', ['rml', 'rosmonitoring']),
        help: 'how the WebSocket answers',
        default: 'rml',
      },
      maxSessions: { ...number(0), help: 'for each specification', default: 10_000 },
      maxSize: { ...number(1), help: "the most parts in a session's state", default: LIMITS.stateSize },
      logFormat: {
        ...type.choice('format', ['text', 'json']),
        help: 'of the log on standard error',
        default: 'text',
      },
    },
  },
  adapt: {
    summary: 'run tests whose bounds follow harmless drift, and print a line for each test and event',
    arguments: { '<tests>': 'the adaptive tests, in YAML or JSON' },
    options: {
      scenario: { ...type.file, help: 'the events going in', ownSectionOnly: true },
      state: { ...type.file, help: 'start from what this file has learnt, if it exists, and save to it' },
      write: {
        ...type.file,
        help: 'write the tests with their learnt bounds to this file, for review',
        cliOnly: true,
      },
      freeze: { ...type.onOff, help: 'judge by the bounds as they are, and learn nothing' },
      plot: {
        ...type.file,
        help: "write a page that shows each test's readings inside its bounds",
        cliOnly: true,
      },
      strict: {
        ...type.onOff,
        help: 'fail on a false alarm too, and not only on a fault',
        ownSectionOnly: true,
        cliOnly: true,
      },
      sigma: { ...sigma, help: 'the mutation parameter: a number, random or saw', defaultText: '2' },
      mode: {
        ...type.choice('name', MODES),
        help: "safe, or the paper's rule as printed, which can learn faults",
        defaultText: 'safe',
      },
      seed: RUN.seed,
      timezone: { ...RUN.timezone, help: 'of times that have no offset' },
      until: { ...type.duration, help: 'stop after this much of the scenario, such as 2h' },
      json: { ...RUN.json, help: 'changes nothing: the lines are always JSON' },
    },
  },
} satisfies Record<string, CommandDeclaration>;
