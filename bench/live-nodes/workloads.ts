// A steady load for each node that remembers things. A usual reading has 200 bytes, and these have 2,000.
export interface Workload {
  name: string;
  /** The one called "it" gets the messages. */
  nodes: Record<string, unknown>[];
  /** Runs in another process, so it may use no variable. */
  make: (index: number) => object;
  /** After this many messages, the node keeps as much as it ever will. Each round has as many. */
  round: number;
}

const DOOR = {
  initial: 'shut',
  states: { shut: { on: { open: 'ajar' } }, ajar: { on: { close: 'shut' } } },
};
const BINS = `model Fleet
class Bin
attributes level : Integer init = 0  note : String init = ''
operations report(level : Integer, note : String) begin self.level := level; self.note := note end
constraints inv inRange: self.level <= 100
end`;
const TESTS = Array.from({ length: 10 }, (_, index) => ({
  name: `test ${index}`,
  measure: 'level',
  context: 'topic',
  lower: 20 + index,
  upper: 40 + index,
  safety: [0, 200],
}));
const PROBE = {
  id: 'it',
  type: 'shakedown-probe',
  monitor: 'monitor',
  event: 'reading',
  block: true,
  timeLimit: '1min',
};

const RULES = [
  { type: 'heartbeat', event: 'bin/+', every: '1h', per: 'topic' },
  { type: 'range', event: 'bin/+', field: 'payload.level', max: 100 },
];
const SCHEMA = {
  type: 'object',
  required: ['level', 'note'],
  properties: { level: { type: 'integer' }, note: { type: 'string', minLength: 2000 } },
};

const reading = (index: number): object => ({
  topic: `bin/${index % 1000}`,
  payload: { time: 1.7e12 + index * 10, level: (index * 37) % 100, note: `${index}`.padEnd(2000, '.') },
});
const epl = (query: string): Workload['nodes'] => [
  { id: 'it', type: 'shakedown-epl', clock: 'event', query },
];

/** `url` is that of a monitor service, which takes any event. */
export const workloads = (url: string): Workload[] => [
  {
    name: 'epl: means of 30,000 events, and silences',
    nodes: epl(`select topic, avg(level) as mean from R#time(5 min) group by topic;
      select a.topic from pattern [every a=R -> (timer:interval(1 min) and not R(topic = a.topic))]`),
    make: reading,
    round: 30_000,
  },
  {
    name: 'epl: 5,000 whole events',
    nodes: epl('select *, max(level) as top from R#length(5000)'),
    make: reading,
    round: 30_000,
  },
  {
    name: 'epl: the same, and silences',
    nodes: epl(`select *, max(level) as top from R#length(5000);
      select a.topic from pattern [every a=R -> (timer:interval(1 min) and not R(topic = a.topic))]`),
    make: reading,
    round: 30_000,
  },
  {
    name: 'graph: 20,000 devices',
    nodes: [{ id: 'it', type: 'shakedown-graph', model: JSON.stringify(DOOR), key: 'topic' }],
    make: (index) => ({
      topic: `door/${index % 20_000}`,
      payload: index % 40_000 < 20_000 ? 'open' : 'close',
      note: `${index}`.padEnd(2000, '.'),
    }),
    round: 80_000,
  },
  {
    name: 'class-model: 1,000 objects',
    nodes: [
      {
        id: 'it',
        type: 'shakedown-class-model',
        model: BINS,
        operation: 'Bin.report',
        operationType: 'str',
        object: 'topic',
        objectType: 'msg',
        createMissing: true,
      },
    ],
    make: (index) => ({
      topic: `bin${index % 1000}`,
      payload: { level: (index * 37) % 100, note: `${index}`.padEnd(2000, '.') },
    }),
    round: 15_000,
  },
  {
    name: 'adaptive-test: 10 tests in 20 contexts',
    nodes: [
      {
        id: 'it',
        type: 'shakedown-adaptive-test',
        tests: JSON.stringify({ utility: 'utility', tests: TESTS }),
      },
    ],
    make: (index) => ({
      topic: `zone/${index % 20}`,
      payload: { level: 10 + ((index * 37) % 53), utility: 1, note: `${index}`.padEnd(2000, '.') },
    }),
    round: 4000,
  },
  {
    name: 'monitor: 2 rules, 1,000 devices',
    nodes: [{ id: 'monitor', type: 'shakedown-monitor', language: 'rules', rules: RULES }, PROBE],
    make: reading,
    round: 30_000,
  },
  {
    name: 'probe, to a service',
    nodes: [{ id: 'monitor', type: 'shakedown-monitor', mode: 'external', url }, PROBE],
    make: reading,
    round: 10_000,
  },
  {
    name: 'generator: 100 events a message',
    nodes: [{ id: 'it', type: 'shakedown-generator', pace: 'all', definition: JSON.stringify(SCHEMA) }],
    make: (index) => ({ seed: index }),
    round: 40,
  },
];

/** A generator is sent one message at a time, as the next would start it afresh. */
export const loadOf = (
  { nodes, round: count }: Workload,
  round: number,
): { from: number; count: number; burst: number } => ({
  from: round * count,
  count,
  burst: nodes[0]?.type === 'shakedown-generator' ? 1 : 100,
});
