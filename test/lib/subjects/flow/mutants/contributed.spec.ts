import assert from 'node:assert/strict';
import { openPool } from '../../../../../app/subjects';
import { DEFAULT_SETTINGS } from '../../../../../lib/base/events/event';
import { TrialRunner } from '../../../../../lib/search/engine/trial-runner';
import { conductImprovement } from '../../../../../lib/search/improve';
import { nameNodes } from '../../../../../lib/subjects/flow/names';
import { conductCampaign } from '../../../../../lib/mutation/campaign';
import * as flows from '../../../../support/flows';
import { folderWith } from '../../../../support/paths';
import { assertSameMembers, changesOf, mutantsOf, node, TAB } from './helpers';

const each = (key, ...values) => values.map((value) => ({ [key]: value }));
const OTHER = 'something else';
const WIRED = { wires: [['next']] };
const entities = (...entity) => ({ entities: { entity, substring: [], regex: [] } });
const constraint = (changes) => ({
  constraints: [
    {
      targetType: 'entity_id',
      targetValue: 'sensor.lux',
      propertyValue: 'new_state.state',
      comparatorType: '>',
      comparatorValue: '5',
      comparatorValueDatatype: 'num',
      ...changes,
    },
  ],
});
const cron = (changes) => ({
  options: [{ expressionType: 'cron', expression: '0 30 6 * * * *', ...changes }],
});
const LUX = { halt_if: '100', halt_if_type: 'num', halt_if_compare: 'lt', entity_id: 'sensor.lux' };

const CASES: Record<string, [operator: string, settings: object, changes: object[]][]> = {
  'api-current-state': [
    [
      '.*',
      { version: 3, ...LUX, for: '5' },
      [
        ...each('halt_if', '101', '99'),
        ...each('halt_if_compare', 'lte', 'gte'),
        { entity_id: 'sensor.something_else' },
      ],
    ],
    ['HomeOperator', LUX, []],
    ['HomeTime', { version: 3, halt_if: 'on', for: '5' }, each('for', '10', '2.5')],
    ['HomeTime', { version: 2, halt_if: 'on', for: '5' }, []],
    ['HomeOperand', { version: 3, halt_if: 'a, b', halt_if_compare: 'includes' }, each('halt_if', 'a', 'b')],
    ['Home.*', { version: 3, halt_if: '', halt_if_compare: 'is', for: '0' }, []],
  ],
  'server-state-changed': [
    [
      'HomeEntity',
      entities('light.a', 'switch.b'),
      [entities('light.something_else', 'switch.b'), entities('light.a', 'switch.something_else')],
    ],
    [
      'HomeEntity',
      { entityidfilter: 'light.a, light.b', entityidfiltertype: 'substring' },
      each('entityidfilter', 'light.something_else,light.b', 'light.a,light.something_else'),
    ],
    ['Regex', { entityId: '^light', entityIdType: 'regex' }, each('entityId', 'light', OTHER)],
    [
      '.*',
      { haltifstate: 'on', halt_if_type: 'str', halt_if_compare: 'is' },
      [{ haltifstate: OTHER }, { halt_if_compare: 'is_not' }],
    ],
    ['.*', { ifState: '', ifStateType: 'habool', ifStateOperator: 'is' }, [{ ifStateOperator: 'is_not' }]],
    ['.*', { outputOnlyOnStateChange: true, outputInitially: false }, [{ outputOnlyOnStateChange: false }]],
    ['.*', { outputOnlyOnStateChange: true, for: '2' }, each('for', '4', '1')],
    [
      'HomeOption',
      { version: 6, ifState: 'on', ignorePrevStateUnknown: true, ignoreCurrentStateUnknown: true },
      [{ ignorePrevStateUnknown: false }],
    ],
  ],
  'trigger-state': [
    [
      '.*',
      constraint({}),
      [
        { comparatorType: 'gte' },
        { comparatorType: 'lte' },
        ...each('comparatorValue', '6', '4'),
        { targetValue: 'sensor.something_else' },
      ].map(constraint),
    ],
    ['.*', { customoutputs: [{ comparatorPropertyType: 'always', comparatorValue: '5' }] }, []],
  ],
  'poll-state': [['.*', { updateinterval: '60' }, each('updateinterval', '120', '30')]],
  'ha-wait-until': [
    [
      '.*',
      { property: 'state', comparator: 'is', value: 'off', valueType: 'str', timeout: '10' },
      [{ comparator: 'is_not' }, { value: OTHER }, ...each('timeout', '20', '5')],
    ],
  ],
  'ha-time': [['.*', { offset: '-30', offsetType: 'num', monday: true }, each('offset', '-29', '-31')]],
  'ha-zone': [
    [
      '.*',
      { entities: ['person.a'], zones: ['zone.home'], event: 'enter' },
      [{ entities: ['person.something_else'] }, { zones: ['zone.something_else'] }, { event: 'leave' }],
    ],
  ],
  'ha-get-entities': [
    [
      'HomeOperator',
      { rules: [{ logic: 'is', value: 'on' }] },
      [{ rules: [{ logic: 'is_not', value: 'on' }] }],
    ],
  ],
  'ha-sensor': [['.*', { state: 'payload', stateType: 'msg' }, [{ state: 'somethingElse' }]]],
  'server-events': [['.*', { event_type: 'zha_event' }, [{ event_type: 'something_else' }]]],
  'api-call-service': [
    [
      '.*',
      { version: 7, action: 'light.turn_on', domain: 'light', service: 'turn_on' },
      [{ action: 'light.turn_off' }],
    ],
    [
      '.*',
      { version: 3, service_domain: 'lock', service: 'lock', entityId: 'lock.door' },
      [{ service: 'unlock' }, { entityId: 'lock.something_else' }],
    ],
    [
      '.*',
      { version: 4, target: { entityId: ['fan.a'] } },
      [{ target: { entityId: ['fan.something_else'] } }],
    ],
    [
      '.*',
      { areaId: ['hall'], data: '{"level":80}' },
      [{ areaId: ['something_else'] }, ...each('data', '{"level":81}', '{"level":79}')],
    ],
    ['.*', { action: '{{payload}}', data: '{"level":{{level}}}' }, []],
  ],
  ui_button: [
    [
      '.*',
      {
        ...WIRED,
        payload: '5',
        payloadType: 'num',
        topic: 'topic',
        topicType: 'msg',
        passthru: false,
        label: 'Go',
      },
      each('payload', '6', '4'),
    ],
    ['.*', { payload: '5', payloadType: 'num' }, []],
  ],
  'ui-switch': [
    [
      '.*',
      { ...WIRED, onvalue: 'true', onvalueType: 'bool', topic: 'pump', topicType: 'str' },
      [{ onvalue: 'false' }, { topic: OTHER }],
    ],
  ],
  ui_slider: [['.*', { ...WIRED, min: 0, max: 10, step: 1, passthru: true }, []]],
  'rpi-gpio out': [
    ['.*', { pin: '17', bcm: true }, [{ pin: '18' }]],
    ['.*', { pin: '11' }, [{ pin: '12' }]],
  ],
  'rpi-gpio in': [['.*', { pin: '17', bcm: true, debounce: '25' }, []]],
  'modbus-getter': [
    [
      '.*',
      { dataType: 'Coil', adr: '0', quantity: '1', unitid: '' },
      [{ dataType: 'Input' }, { adr: '1' }, { quantity: '2' }],
    ],
  ],
  'modbus-write': [['.*', { adr: '65535', quantity: '1', unitid: '1' }, [{ adr: '65534' }, { unitid: '2' }]]],
  'stoptimer-varidelay': [
    [
      '.*',
      { duration: '4', units: 'Minute', payloadval: '0', payloadtype: 'num' },
      each('duration', '8', '2'),
    ],
  ],
  bigtimer: [
    [
      '.*',
      { starttime: '5004', startoff: 0, endtime: '0', endoff: 0, starttime2: 0, endtime2: 0 },
      [{ starttime: '5001' }, ...each('startoff', '1', '-1'), ...each('endtime', '15', '1425')],
    ],
    ['.*', { starttime: '60', suspend: true }, []],
  ],
  schedex: [
    ['TimerTime', { ontime: '23:59', onoffset: 0, offtime: '' }, each('ontime', '00:00', '23:58')],
    [
      'TimerDay',
      { sat: true, sun: true },
      [
        ...['mon', 'tue', 'wed', 'thu', 'fri'].map((day) => ({ [day]: true })),
        { sat: false },
        { sun: false },
      ],
    ],
  ],
  'time-range-switch': [
    [
      '.*',
      { startTime: 'sunset', startOffset: '-30', endTime: '{{msg.end}}' },
      [{ startTime: 'dusk' }, ...each('startOffset', '-29', '-31')],
    ],
  ],
  cronplus: [
    ['.*', cron({}), each('expression', '0 31 6 * * * *', '0 30 7 * * * *').map(cron)],
    ['.*', cron({ expression: '*/5 * * * *' }), [cron({ expression: '*/10 * * * *' })]],
    [
      '.*',
      cron({ expressionType: 'solar', offset: '10' }),
      ['11', '9'].map((offset) => cron({ expressionType: 'solar', offset })),
    ],
  ],
  gate: [
    [
      '.*',
      { defaultState: 'open', controlTopic: 'control', openCmd: 'open' },
      [{ defaultState: 'closed' }, { controlTopic: OTHER }, { openCmd: OTHER }],
    ],
  ],
  'q-gate': [
    ['.*', { maxQueueLength: '1' }, [{ maxQueueLength: '2' }, { keepNewest: true }]],
    ['.*', { maxQueueLength: '0' }, []],
  ],
  traffic: [
    [
      '.*',
      { filter_allow: 'on', default_start: true },
      [
        { filter_allow: OTHER },
        { default_start: false },
        { send_allow: true },
        { send_stop: true },
        { differ: true },
      ],
    ],
  ],
  smooth: [
    [
      '.*',
      { action: 'low', count: '5', round: '', mult: 'multi' },
      [{ action: 'high' }, ...each('count', '6', '4'), { mult: 'single' }],
    ],
  ],
  hysteresis: [
    [
      '.*',
      { ThresholdRising: '21.5', ThresholdFalling: '20', ThresholdDeltaRising: '1', OutRisingType: 'pay' },
      [
        ...each('ThresholdRising', '21.6', '21.4'),
        ...each('ThresholdFalling', '21', '19'),
        { InitialMessage: true },
      ],
    ],
    ['.*', { thresholdRising: '21' }, []],
  ],
};

describe("mutants of contributed nodes' settings", () => {
  for (const [type, cases] of Object.entries(CASES)) {
    for (const [operator, settings, changes] of cases) {
      it(`${type}, ${operator}: ${JSON.stringify(settings)}`, () =>
        assertSameMembers(changesOf(type, settings, operator), changes));
    }
  }

  it('keep their ids when the package upgrades a node', () => {
    const idsOf = (settings) => mutantsOf([node('n', 'server-state-changed', settings)]).map(({ id }) => id);
    const old = idsOf({ version: 4, entityidfilter: 'sun.sun', haltifstate: '5', halt_if_compare: 'gt' });
    assert.equal(old.length, 5);
    assert.deepEqual(idsOf({ version: 6, ...entities('sun.sun'), ifState: '5', ifStateOperator: 'gt' }), old);
  });

  it("switch a widget's passing on only if a wire leads to it", () => {
    const slider = node('slider', 'ui_slider', { ...WIRED, step: 1, passthru: true });
    assertSameMembers(
      mutantsOf([node('in', 'junction', { wires: [['slider']] }), slider], 'Widget.*').map(
        ({ replacement }) => replacement,
      ),
      ['2', 'do not send when a message arrives'],
    );
  });

  it('need no message where the node acts by itself', () => {
    const reach = (type, settings) => mutantsOf([node('n', type, settings)])[0].reachedBy;
    assert.equal(reach('bigtimer', { starttime: '60' }), undefined);
    assert.equal(reach('trigger-state', { inputs: 1, ...entities('sun.sun') }), undefined);
    assert.deepEqual(reach('stoptimer', { duration: '5' }), ['node:n']);
  });

  it('name a node as the canvas does', () => {
    const labels: [string, object, string][] = [
      ['api-current-state', LUX, 'current_state: sensor.lux'],
      ['server-state-changed', entities('light.a', 'light.b'), 'state_changed: light.a,light.b'],
      ['api-call-service', { domain: 'light', service: 'turn_on' }, 'light.turn_on'],
      ['ui_button', { label: 'Start' }, 'Start'],
      ['ui-radio-group', { label: '{{msg.label}}' }, 'radio group'],
      ['rpi-gpio out', { pin: '17', bcm: true }, 'PIN: 11'],
      ['stoptimer', { duration: '5', units: 'Minute' }, '5 Minute Timer'],
    ];
    for (const [type, settings, label] of labels) {
      const live = new Map([TAB, node('n', type, settings)].map((one) => [one.id, one]));
      assert.equal(nameNodes({ live }).get('n').label, label);
    }
  });
});

describe('a campaign on a hall light', () => {
  const subject = flows.subjectOf(
    flows.flowOf(
      flows.node('press', 'ui_button', { payload: '5', payloadType: 'num' }, ['gate']),
      flows.node('gate', 'switch', { property: 'payload', rules: [{ t: 'gte', v: '5', vt: 'num' }] }, [
        'dark',
      ]),
      flows.node(
        'dark',
        'api-current-state',
        {
          version: 3,
          server: 'home',
          ...LUX,
          state_type: 'num',
          for: '0',
          forType: 'num',
          outputProperties: [],
        },
        ['light'],
        [],
      ),
      flows.node(
        'light',
        'api-call-service',
        {
          version: 7,
          server: 'home',
          action: 'light.turn_on',
          entityId: ['light.hall'],
          data: '',
          dataType: 'json',
          queue: 'none',
          outputProperties: [],
        },
        [],
      ),
      { id: 'home', type: 'server', name: 'Home Assistant', version: 5 },
      flows.node('standIn', 'stoptimer', { duration: '5' }),
      flows.node('passed', 'smooth', { action: 'max', count: '3' }),
      flows.node('scripted', 'modbus-getter', { adr: '5' }),
    ),
    { nodes: { smooth: 'pass', 'modbus-getter': 'script' } },
  );
  const pressesAt = (...levels) => [
    flows.scenarioOf(
      levels.flatMap((lux, index) => [
        { time: 2000 * index, control: { states: { 'sensor.lux': lux } } },
        { time: 2000 * index + 1000, channel: 'press', data: {} },
      ]),
    ),
  ];
  const isSetting = ({ operator }) => /^(Home|Widget)/.test(operator);
  const survivorsOf = ({ results }) =>
    results
      .filter(({ status, mutant }) => isSetting(mutant) && status !== 'Killed')
      .map(({ mutant }) => mutant);
  let pool, lax;
  before(async () => {
    pool = openPool({ subject, concurrency: 1 });
    lax = await conductCampaign(pool, { subject, scenarios: pressesAt(10, 500) });
  });
  after(() => pool.close());

  it('has no mutants of a stand-in, or of a node that is passed through or scripted', () => {
    assertSameMembers(
      [...new Set(lax.results.map(({ mutant }) => mutant.element))],
      ['press', 'gate', 'dark', 'light'],
    );
  });

  it("leaves the threshold's mutants to a lax scenario, and kills them at the boundary", async () => {
    // A payload of 6 passes the switch as 5 does.
    assertSameMembers(
      survivorsOf(lax).map(({ replacement }) => replacement),
      ['6', '<=', '101', '99'],
    );
    const strict = await conductCampaign(pool, { subject, scenarios: pressesAt(99, 100) });
    assertSameMembers(
      survivorsOf(strict).map(({ replacement }) => replacement),
      ['6'],
    );
  });

  it('is not blamed by a search for a state that the search left out', async () => {
    const steps = [
      { gap: 0, channel: 'press', data: {} },
      { gap: 1000, control: { states: { 'sensor.lux': 10 } } },
    ];
    const trial = await new TrialRunner(pool, DEFAULT_SETTINGS, folderWith()).play({ steps, tail: 0 }, 'try');
    assert.match(trial.baseline.errors[0].message, /sensor\.lux/);
    assert.deepEqual([trial.originalFailures, trial.passes], [[], false]);
  });

  it('lets a search write the states that kill them', async () => {
    const mutants = survivorsOf(lax)
      .filter(({ element }) => element === 'dark')
      .map(({ id }) => id);
    const { left, scenarios } = await conductImprovement(pool, {
      subject,
      scenarios: pressesAt(10, 500),
      before: lax,
      mutants,
      tries: 300,
    });
    assert.deepEqual(left, []);
    assert.match(JSON.stringify(scenarios), /control\W+states\W+sensor\.lux\W+100\b/);
  });
});
