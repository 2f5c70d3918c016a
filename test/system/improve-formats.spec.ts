import assert from 'node:assert/strict';
import { improve, test } from '../../app';
import { flowOf, fn, node } from '../support/flows';
import { folderWith } from '../support/paths';

const mqtt = (datatype) => ({ type: 'mqtt in', datatype });
const [ANY, TEXT, BYTES] = ['auto-detect', 'utf8', 'buffer'].map(mqtt);
const PAGE = [
  { type: 'inject', payloadType: 'date' },
  { type: 'http request', url: 'http://site.invalid/', ret: 'txt' },
];
const when = (condition, before = '') => ({
  type: 'function',
  func: `const p = msg.payload; ${before}\nif (${condition}) return msg;`,
  outputs: 1,
});
const equals = (property, v, vt = 'str') => ({
  type: 'switch',
  property,
  rules: [{ t: 'eq', v, vt }],
  outputs: 1,
});
const split = (settings) => ({ type: 'split', splt: '\\n', spltType: 'str', arraySplt: 1, ...settings });

/** Each is a row of nodes, of which the last sends only for one form of input. */
const FORMATS = {
  'bytes, however they are written': {
    header: [BYTES, when('p[0] === 0x7e && p[1] === 0xa0 && p[12] === 3')],
    shifted: [BYTES, when('((p[2] << 8) | p[3]) === 0x1234')],
    checksum: [
      BYTES,
      when('p.length === 7 && p[6] === sum % 256', 'let sum = 0; for (let i = 0; i < 6; i++) sum += p[i];'),
    ],
    'as hex': [BYTES, when("p.toString('hex').startsWith('aa55')")],
    'of a text': [TEXT, when('b[1] === 99 && b[3] === 65', 'const b = Buffer.from(p);')],
    'from hex': [TEXT, when("Buffer.from(p, 'hex')[1] === 0x67")],
    hundredths: [ANY, when("Buffer.from(p.data, 'base64').readInt16BE(2) / 100 < -5")],
    'old style': [ANY, when("new Buffer(p.data, 'base64').toString('hex').substring(4, 8) === 'ff01'")],
  },
  'places in a text': {
    middle: [TEXT, when("p.substring(4, 6) === 'F1'")],
    'both ends': [TEXT, when("p.substr(12) === '0' && p.substr(0, 7) === 'button3'")],
    code: [TEXT, when('p.charCodeAt(2) === 200')],
    digits: [TEXT, when('parseInt(p.substr(2, 4), 16) === 1000')],
    groups: [TEXT, when('m && m[1] > 30 && m[2] < 5', String.raw`const m = /T:(\d+\.\d+) H:(\d+)/.exec(p);`)],
    pairs: [
      TEXT,
      when(
        "o.mode === 'auto' && o.level > 5",
        "const o = {}; p.split('&').forEach((x) => { const [k, v] = x.split('='); o[k] = v; });",
      ),
    ],
    'by JSONata': [
      TEXT,
      {
        type: 'change',
        rules: [
          {
            t: 'set',
            p: 'payload',
            pt: 'msg',
            tot: 'jsonata',
            to: String.raw`$number($match(payload, /(\d+)% packet loss/).groups[0])`,
          },
        ],
      },
      equals('payload', '100', 'num'),
    ],
    joined: [ANY, when("p.device + '/' + p.action === 'door/open'")],
    template: [
      ANY,
      { type: 'template', field: 'payload', template: '{{payload.a}}-{{payload.b}}' },
      equals('payload', 'door-open'),
    ],
  },
  'keys and sizes': {
    loop: [ANY, when('found', "let found; for (const k in p) found ||= k === 'voltage' && p[k] > 250;")],
    first: [ANY, when("Object.keys(p)[0] === 'ZbReceived'")],
    'looked up': [
      ANY,
      {
        type: 'switch',
        property: "$lookup(payload, '0x1A').Power",
        propertyType: 'jsonata',
        rules: [{ t: 'eq', v: '1', vt: 'num' }],
        outputs: 1,
      },
    ],
    many: [ANY, when('Object.keys(p).length > 4')],
    'split by key': [ANY, split({ addname: 'topic' }), equals('topic', 'alarm-45001')],
    'fifth part': [ANY, split(), equals('parts.index', '4', 'num')],
    'fourth piece': [TEXT, split({ splt: ';' }), when("msg.parts.index === 3 && p === 'OK'")],
    rows: [
      TEXT,
      { type: 'csv', sep: ';', hdrin: true, multi: 'mult' },
      when('p.length > 2 && p[2].temp > 30'),
    ],
    'days left': [ANY, when('Math.ceil((new Date(p.due) - Date.now()) / 86400000) === 1')],
  },
  'web pages': {
    position: [
      ...PAGE,
      { type: 'html', tag: 'div.info:nth-child(3) > p:nth-child(2)', ret: 'text', as: 'multi' },
    ],
    link: [
      ...PAGE,
      { type: 'html', tag: 'table#t tr td a[href*="pdf"]', ret: 'attr', as: 'multi' },
      when('p.href'),
    ],
    cells: [
      ...PAGE,
      { type: 'html', tag: 'td.value', ret: 'text', as: 'single' },
      when('parseFloat(p[4]) > 30'),
    ],
  },
};

function rowOf(name, steps) {
  return [...steps, { type: 'mqtt out' }].map(({ type, ...settings }, at) => {
    const topic = type.startsWith('mqtt') && { topic: `${type}/${name}`, broker: 'broker' };
    return node(
      `${name} ${at}`,
      type,
      { ...settings, ...topic },
      ...(at < steps.length ? [[`${name} ${at + 1}`]] : []),
    );
  });
}

describe('improve finds input in the format that a flow takes apart', () => {
  for (const [title, rows] of Object.entries(FORMATS))
    it(title, async () => {
      const flow = flowOf(...Object.entries(rows).map(([name, steps]) => rowOf(name, steps)), {
        id: 'broker',
        type: 'mqtt-broker',
        broker: 'localhost',
        port: 1883,
      });
      const out = folderWith();
      const { unreached } = await improve(flow, [], { tries: 150 * Object.keys(rows).length, out });
      assert.deepEqual(unreached, []);
      assert.ok((await test(flow, out)).passed);
    });
});

describe('improve answers a request', () => {
  const query = node('query', 'postgresql', { z: 'ask', query: 'SELECT * FROM tanks' }, []);
  const around = (middle) => [
    node('press', 'inject', { payloadType: 'date' }, ['middle']),
    middle,
    fn('gate', 'if (msg.payload[1].tank.level > 770) return msg;', ['shown']),
    node('shown', 'debug'),
  ];
  const reachesAll = async (flow) =>
    assert.deepEqual((await improve(flow, [], { tries: 150 })).unreached, []);

  it('whose answer is read after the subflow that it is in', () =>
    reachesAll(
      flowOf(
        around(node('middle', 'subflow:ask', {}, ['gate'])),
        {
          id: 'ask',
          type: 'subflow',
          in: [{ wires: [{ id: 'query' }] }],
          out: [{ wires: [{ id: 'query', port: 0 }] }],
        },
        query,
      ),
    ));

  it('whose answer is read after the link call that led to it', () =>
    reachesAll(
      flowOf(
        around(node('middle', 'link call', { links: ['begin'], timeout: '30' }, ['gate'])),
        node('begin', 'link in', { links: [] }, ['unknown']),
        node('unknown', 'tank-reader', {}, ['end']),
        node('end', 'link out', { mode: 'return', links: [] }),
      ),
    ));

  it('though the answer that it reads in the flow makes the flow ask again for ever', () =>
    reachesAll(
      flowOf(
        node('press', 'inject', { payloadType: 'date' }, ['ask']),
        node('ask', 'http request', { url: 'http://site.invalid/', ret: 'obj' }, ['gate']),
        fn('gate', "return msg.payload.job === 'busy' ? [msg, null] : [null, msg];", ['ask'], ['shown']),
        node('shown', 'debug'),
        // Other sources, which take up the tries that are left to chance.
        Array.from({ length: 30 }, (_, at) => [
          node(`other ${at}`, 'inject', {}, [`seen ${at}`]),
          node(`seen ${at}`, 'debug'),
        ]).flat(),
      ),
    ));

  it("with several of Home Assistant's entities, for a flow that counts them", () => {
    const rules = [
      { property: 'entity_id', logic: 'starts_with', value: 'light.', valueType: 'str' },
      { property: 'state', logic: 'is', value: 'on', valueType: 'str' },
    ];
    const settings = {
      server: 'home',
      version: 0,
      rules,
      output_type: 'array',
      output_location_type: 'msg',
      output_location: 'payload',
    };
    return reachesAll(
      flowOf(
        node('press', 'inject', { payloadType: 'date' }, ['lit']),
        node('lit', 'ha-get-entities', settings, ['gate']),
        fn('gate', 'if (msg.payload.length >= 2) return msg;', ['shown']),
        node('shown', 'debug'),
        { id: 'home', type: 'server', name: 'Home', version: 5, addon: true },
      ),
    );
  });
});
