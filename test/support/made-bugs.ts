// Small flows with one bug each, and the same with the usual cure. `either(bug, cure)` gives the part that differs.
import { flowOf, fn, node } from './flows';
import { entities, ha, SERVER, sets as outputs } from './home-assistant';

/** Wires each node's first output to the next, unless it has wires. */
const chain = (...nodes) =>
  nodes.filter(Boolean).map((each, at, all) => ({
    ...each,
    outputs: each.type === 'function' ? Math.max(1, each.wires.length) : each.outputs,
    wires: each.wires.length > 0 || !all[at + 1] ? each.wires : [[all[at + 1].id]],
  }));
const hears = (topic, datatype = 'auto-detect') => node(`in ${topic}`, 'mqtt in', { topic, datatype });
const says = (topic, id = `out ${topic}`) => node(id, 'mqtt out', { topic });
const every = (repeat) => node('tick', 'inject', { repeat: String(repeat), payloadType: 'date' });
const at = (crontab) => node('at', 'inject', { crontab, payload: 'go', payloadType: 'str' });
const atStart = (onceDelay, payload = '') =>
  node('start', 'inject', { once: true, onceDelay, payload, payloadType: 'str' });
const sets = (id, p, to, tot = 'str', pt = 'msg') =>
  node(id, 'change', { rules: [{ t: 'set', p, pt, to, tot }] });
const waits = (timeout) => node('wait', 'delay', { pauseType: 'delay', timeout, timeoutUnits: 'seconds' });
const gets = (settings = {}) =>
  node('get', 'http request', { method: 'GET', ret: 'obj', url: 'http://api.invalid/', ...settings });
const rule = (t, v = '', vt = 'num', more = {}) => ({ t, v: String(v), vt, ...more });
const choose = (id, rules, settings, ...wires) =>
  node(
    id,
    'switch',
    { property: 'payload', rules, checkall: 'true', outputs: rules.length, ...settings },
    ...wires,
  );
const changes = node('changes', 'rbe', { func: 'rbe', property: 'payload' });
const route = (url, method = 'get') => node('route', 'http in', { url, method });
const answer = (id = 'answer', statusCode = '') => node(id, 'http response', { statusCode });
const onChange = (entity, settings = {}) =>
  ha('trigger', 'server-state-changed', { ...entities(entity), ...settings });
const calls = (action, entity) => ha(action, 'api-call-service', { action, entityId: [entity] });
const looksUp = (entity, settings = {}) =>
  ha('state', 'api-current-state', { entity_id: entity, ...settings });
const into = (target, each) => ({ ...each, wires: [[target]] });
const joins = (count) => node('join', 'join', { mode: 'custom', build: 'object', key: 'topic', count });
/** One function node between two topics. */
const through = (from, code, to) => chain(hears(from), fn('code', code), says(to));
const IGNORING = {
  ignorePrevStateUnavailable: true,
  ignorePrevStateUnknown: true,
  ignoreCurrentStateUnavailable: true,
  ignoreCurrentStateUnknown: true,
};

const MADE = {
  error: {
    'a list that is never made': (either) =>
      through(
        'silo/weight',
        `const all = flow.get("all")${either('', ' ?? []')};\nall.push(msg.payload);\nflow.set("all", all);\nreturn { payload: all.length };`,
        'silo/count',
      ),
    'an answer with no items': (either) =>
      chain(
        every(600),
        gets(),
        fn(
          'first',
          `if (msg.statusCode !== 200${either('', ' || !msg.payload.alerts?.length')}) return null;\nreturn { payload: msg.payload.alerts[0].title };`,
        ),
        says('weather/alert'),
      ),
    'a number in place of a message': (either) =>
      through(
        'well/raw',
        either('return msg.payload * 0.1;', 'return { payload: msg.payload * 0.1 };'),
        'well/level',
      ),
    'a misspelt variable on a rare branch': (either) =>
      chain(
        hears('kiln/temp'),
        fn(
          'check',
          `const limit = 900;\nif (msg.payload > limit) return { payload: "over " + ${either('limt', 'limit')} };`,
        ),
        says('kiln/alarm'),
      ),
    'a nested field that some messages lack': (either) =>
      chain(
        hears('tele/plug/SENSOR'),
        fn(
          'watts',
          `${either('', 'if (!msg.payload.ENERGY) return null;\n')}return { payload: msg.payload.ENERGY.Power };`,
        ),
        says('plug/watts'),
      ),
    'a number method on text': (either) =>
      chain(
        hears('tank/level', 'utf8'),
        fn('round', `return { payload: ${either('msg.payload', 'Number(msg.payload)')}.toFixed(1) };`),
        says('tank/rounded'),
      ),
    'a status word among JSON': (either) =>
      chain(
        hears('tele/pump/#', 'utf8'),
        either(null, choose('state', [rule('cont', 'STATE', 'str')], { property: 'topic' })),
        either(
          node('parse', 'json', { property: 'payload' }),
          fn('parse', 'try { msg.payload = JSON.parse(msg.payload); return msg; } catch { return null; }'),
        ),
        fn('signal', 'return { payload: msg.payload.rssi ?? 0 };'),
        says('pump/signal'),
      ),
    'JSON that is parsed twice': (either) =>
      chain(
        hears('hive/scale'),
        fn(
          'weight',
          `const data = ${either('JSON.parse(msg.payload)', 'msg.payload')};\nreturn { payload: data.kilos ?? 0 };`,
        ),
        says('hive/weight'),
      ),
    'a query with no rows': (either) => [
      { id: 'db', type: 'sqlitedb', db: 'cards.db' },
      ...chain(
        hears('door/card'),
        fn('ask', 'return { topic: "select name from cards" };'),
        node('cards', 'sqlite', { mydb: 'db', sqlquery: 'msg.topic' }),
        fn(
          'greet',
          `${either('', 'if (msg.payload.length === 0) return null;\n')}return { payload: msg.payload[0].name };`,
        ),
        says('door/display'),
      ),
    ],
  },
  'bad-value': {
    'an attribute that an unavailable lamp lacks': (either) => [
      SERVER,
      ...chain(
        hears('remote/up'),
        looksUp('light.desk', outputs({ data: 'entity' })),
        fn(
          'brighter',
          `const now = msg.data.attributes.brightness${either('', ' ?? 0')};\nreturn { payload: { data: { brightness: now + 25 } } };`,
        ),
        calls('light.turn_on', 'light.desk'),
      ),
    ],
    'a count with no first value': (either) =>
      chain(
        hears('line/part'),
        fn(
          'count',
          `const count = ${either('context.get("count")', '(context.get("count") ?? 0)')} + 1;\ncontext.set("count", count);\nreturn { payload: count };`,
        ),
        says('line/count'),
      ),
    'an object in a text': (either) =>
      chain(
        hears('cellar/sensor'),
        fn(
          'warn',
          `if (msg.payload.humidity > 80) return { payload: "Damp: " + msg.payload${either('', '.humidity')} };`,
        ),
        says('phone/note'),
      ),
    'the mean of no readings': (either) => [
      ...chain(
        hears('wind/speed'),
        fn(
          'keep',
          'if (typeof msg.payload !== "number") return null;\nflow.set("all", [...(flow.get("all") ?? []), msg.payload]);',
        ),
      ),
      ...chain(
        every(60),
        fn(
          'mean',
          `const all = flow.get("all") ?? [];\n${either('', 'if (all.length === 0) return null;\n')}flow.set("all", []);\nreturn { payload: all.reduce((a, b) => a + b, 0) / all.length };`,
        ),
        says('wind/mean'),
      ),
    ],
    'an unavailable entity in a sum': (either) => [
      SERVER,
      ...chain(
        onChange('sensor.rain'),
        fn(
          'total',
          `const now = parseFloat(msg.payload);\n${either('', 'if (isNaN(now)) return null;\n')}const total = (flow.get("total") ?? 0) + now;\nflow.set("total", total);\nreturn { payload: total };`,
        ),
        says('rain/total'),
      ),
    ],
    'a property that a new message has lost': (either) =>
      chain(
        hears('room/+/temp'),
        fn('room', 'msg.room = msg.topic.split("/")[1];\nreturn msg;'),
        fn(
          'round',
          either(
            'return { payload: Math.round(msg.payload) || 0 };',
            'msg.payload = Math.round(msg.payload) || 0;\nreturn msg;',
          ),
        ),
        fn('address', 'msg.topic = "display/" + msg.room;\nreturn msg;'),
        says('', 'show'),
      ),
    'a field that some messages lack': (either) =>
      chain(
        hears('zigbee2mqtt/bath'),
        fn(
          'dew',
          `${either('', 'if (typeof msg.payload.temperature !== "number" || typeof msg.payload.humidity !== "number") return null;\n')}return { payload: msg.payload.temperature - (100 - msg.payload.humidity) / 5 };`,
        ),
        says('bath/dew'),
      ),
  },
  storm: {
    'a wildcard that hears its own output': (either) =>
      chain(
        hears('barn/#'),
        fn('tag', `msg.topic = ${either('"barn/seen"', '"log/seen"')};\nreturn msg;`),
        says('', 'log'),
      ),
    'two topics that mirror each other': (either) => [
      ...chain(hears('lamp/a'), either(null, changes), says('lamp/b')),
      ...chain(hears('lamp/b'), says('lamp/a')),
    ],
    'a wire back to the start': (either) => [
      ...chain(hears('gate/cmd'), fn('step', 'msg.seen = true;\nreturn msg;', ['back', 'out gate/motor'])),
      fn('back', either('return msg;', 'if (!msg.again) return { ...msg, again: true };'), ['step']),
      says('gate/motor'),
    ],
    'an echo with a pause': (either) =>
      chain(hears('fan/state'), waits('1'), says(either('fan/state', 'fan/shown'))),
  },
  unanswered: {
    'a switch with no otherwise': (either) => [
      ...chain(
        route('/valve'),
        choose(
          'action',
          [rule('eq', 'open', 'str'), either(rule('eq', 'shut', 'str'), rule('else'))],
          { property: 'payload.action' },
          ['answer'],
          ['answer'],
        ),
      ),
      answer(),
    ],
    'two rules that both answer': (either) => [
      ...chain(
        route('/level', 'post'),
        choose(
          'range',
          [rule('gt', 80), rule('gt', 50), rule('else')],
          { property: 'payload.level', checkall: either('true', 'false') },
          ['answer'],
          ['answer'],
          ['answer'],
        ),
      ),
      answer(),
    ],
    'a filter that drops the second request': (either) =>
      chain(route('/ping'), sets('pong', 'payload', 'pong'), either(changes, null), answer()),
    'a new message without the request': (either) =>
      chain(
        route('/status'),
        fn('status', either('return { payload: "fine" };', 'msg.payload = "fine";\nreturn msg;')),
        answer(),
      ),
    'an error with no Catch node': (either) => [
      ...chain(
        route('/order', 'post'),
        fn('total', 'msg.payload = { count: msg.payload.items.length };\nreturn msg;'),
        answer(),
      ),
      ...either([], chain(node('catch', 'catch'), answer('refuse', '400'))),
    ],
    'a failed request that only goes to Catch': (either) =>
      chain(route('/weather'), gets({ senderr: either(true, false) }), answer()),
  },
  restart: {
    'a note of the day that is done': (either) => {
      const store = either('', ', "file"');
      return chain(
        every(60),
        fn(
          'daily',
          `const day = new Date().toDateString();\nif (flow.get("fed"${store}) === day) return null;\nflow.set("fed", day${store});\nreturn { payload: "feed" };`,
        ),
        says('pond/feeder'),
      );
    },
    'a queue in memory': (either) => {
      const store = either('', ', "file"');
      const [read, write] = [
        `const queue = flow.get("queue"${store}) ?? [];`,
        `flow.set("queue", queue${store});`,
      ];
      return [
        ...chain(hears('print/add'), fn('add', `${read}\nqueue.push(msg.payload);\n${write}`)),
        ...through(
          'print/ready',
          `${read}\nconst payload = queue.shift();\n${write}\nif (payload !== undefined) return { payload };`,
          'print/start',
        ),
      ];
    },
    'a count of pieces': (either) => {
      const store = either('', ', "file"');
      return through(
        'line/piece',
        `const made = (flow.get("made"${store}) ?? 0) + 1;\nflow.set("made", made${store});\nreturn { payload: made };`,
        'line/made',
      );
    },
    'a toggle that forgets its side': (either) => {
      const store = either('', ', "file"');
      return through(
        'hall/button',
        `const lit = !context.get("lit"${store});\ncontext.set("lit", lit${store});\nreturn { payload: lit ? "ON" : "OFF" };`,
        'hall/lamp',
      );
    },
    'a delay that ends the watering': (either) => [
      ...chain(hears('lawn/start'), {
        ...sets('open', 'payload', 'OPEN'),
        wires: [['out valve/set', 'wait']],
      }),
      ...chain(waits('900'), sets('shut', 'payload', 'CLOSE'), says('valve/set')),
      ...either([], chain(atStart(1, 'CLOSE'), says('valve/set', 'safe'))),
    ],
    'a flag that says the heater runs': (either) => {
      const store = either('', ', "file"');
      return chain(
        hears('tank/temp'),
        fn(
          'control',
          `const on = flow.get("on"${store});\nif (!on && msg.payload < 40) { flow.set("on", true${store}); return { payload: "ON" }; }\nif (on && msg.payload > 60) { flow.set("on", false${store}); return { payload: "OFF" }; }`,
        ),
        says('element/set'),
      );
    },
    'a holiday mode in memory': (either) => {
      const key = either('holiday', '#:(file)::holiday');
      return [
        ...chain(hears('house/holiday'), sets('keep', key, 'payload', 'msg', 'global')),
        ...chain(
          at('00 07 * * *'),
          choose('home', [rule('neq', 'yes', 'str')], { property: key, propertyType: 'global' }),
          says('blinds/open'),
        ),
      ];
    },
    'a first value that replaces the chosen one': (either) => [
      ...chain(
        atStart(0.1),
        fn(
          'first',
          `${either('', 'if (flow.get("dose", "file") === undefined) ')}flow.set("dose", 5, "file");`,
        ),
      ),
      ...chain(hears('doser/amount'), fn('keep', 'flow.set("dose", msg.payload, "file");')),
      ...chain(every(3600), fn('dose', 'return { payload: flow.get("dose", "file") };'), says('doser/run')),
    ],

    'a total that starts again at zero': (either) =>
      chain(
        hears('well/pulse'),
        fn(
          'sum',
          `const total = (flow.get("total"${either('', ', "file"')}) || 0) + 10;\nflow.set("total", total${either('', ', "file"')});\nreturn { payload: total };`,
        ),
        says('well/litres'),
      ),

    'a daily limit that starts again': (either) => {
      const store = either('', ', "file"');
      return chain(
        hears('pool/ph'),
        fn(
          'dose',
          `const doses = flow.get("dosesToday"${store}) || 0;\nif (!(msg.payload > 7.6) || doses >= 2) return null;\nflow.set("dosesToday", doses + 1${store});\nreturn { payload: "pulse" };`,
        ),
        says('pool/acid/set'),
      );
    },
  },
  'start-up': {
    'a watchdog that counts from 1970': (either) => [
      ...chain(hears('mast/beat'), fn('note', 'flow.set("seen", Date.now());')),
      ...chain(
        every(30),
        fn(
          'watch',
          `const seen = flow.get("seen") ?? ${either('0', 'Date.now()')};\nif (Date.now() - seen > 300000) return { payload: "silent" };`,
        ),
        says('mast/alarm'),
      ),
    ],
    'a first change that is measured from zero': (either) =>
      through(
        'water/meter',
        `const litres = Number(msg.payload);\nconst last = context.get("last") ?? ${either('0', 'litres')};\ncontext.set("last", litres);\nif (litres - last > 50) return { payload: "leak" };`,
        'water/alarm',
      ),
    'settings from a slow request': (either) => [
      ...chain(atStart(0.1), gets(), sets('keep', 'settings', 'payload', 'msg', 'global')),
      ...chain(
        every(2),
        fn(
          'dim',
          `const settings = global.get("settings");\n${either('', 'if (!settings) return null;\n')}return { payload: settings.level };`,
        ),
        says('lamp/set'),
      ),
    ],
    'a set point that is stored through an alias': (either) => [
      ...chain(hears('pool/target'), fn('keep', 'const store = flow;\nstore.set("target", msg.payload);')),
      ...chain(
        hears('pool/temp'),
        fn(
          'gap',
          `const target = flow.get("target");\n${either('', 'if (target === undefined) return null;\n')}return { payload: target - msg.payload };`,
        ),
        says('pool/heater'),
      ),
    ],
    'a reading before its set point': (either) => [
      ...chain(hears('pool/target'), sets('keep', 'target', 'payload', 'msg', 'flow')),
      ...chain(
        hears('pool/temp'),
        fn(
          'control',
          `const target = flow.get("target");\n${either('', 'if (target === undefined) return null;\n')}return { payload: msg.payload > target ? "OFF" : "ON" };`,
        ),
        says('pool/heater'),
      ),
    ],
    'a limit that is set five seconds late': (either) => [
      ...either(chain(atStart(5), sets('limit', 'most', '30', 'num', 'flow')), []),
      ...chain(
        hears('rack/temp'),
        {
          ...fn('check', 'if (msg.payload > flow.get("most")) return { payload: "hot" };'),
          initialize: either('', 'flow.set("most", 30);'),
        },
        says('rack/alarm'),
      ),
    ],
    'a fallback of zero': (either) => [
      ...chain(atStart(2), sets('limit', 'most', '3000', 'num', 'global')),
      ...chain(
        hears('meter/watts'),
        fn(
          'shed',
          `if (msg.payload > (global.get("most") ?? ${either(0, 3000)})) return { payload: "OFF" };`,
        ),
        says('charger/set'),
      ),
    ],
  },
  'failed-request': {
    'no output that counts as zero': (either) =>
      chain(
        every(60),
        node('read', 'exec', { command: 'cat temp', addpay: '', useSpawn: 'false' }),
        fn(
          'hot',
          `${either('', 'if (msg.rc.code !== 0) return null;\n')}return { payload: Number(msg.payload) / 1000 > 60 };`,
        ),
        says('case/fan'),
      ),
    'only one status is tested': (either) =>
      chain(
        every(600),
        gets(),
        fn(
          'cheap',
          `if (msg.statusCode ${either('>= 400', '!== 200')}) return null;\nreturn { payload: msg.payload.price > 30 ? "OFF" : "ON" };`,
        ),
        says('boiler/set'),
      ),
    'a cache that an error wipes': (either) =>
      chain(
        every(600),
        gets(),
        either(null, choose('fine', [rule('eq', 200)], { property: 'statusCode' })),
        sets('keep', 'prices', 'payload.prices', 'msg', 'flow'),
      ),
    'a command that fails': (either) =>
      chain(
        every(60),
        node('probe', 'exec', { command: 'read-probe', useSpawn: 'false' }),
        fn(
          'fan',
          `${either('', 'if (msg.rc.code !== 0) return null;\n')}return { payload: parseFloat(msg.payload) > 60 ? "ON" : "OFF" };`,
        ),
        says('fan/set'),
      ),
    'a safe value that is chosen on purpose': (either) =>
      chain(
        every(600),
        gets(),
        fn(
          'awning',
          `${either('', 'if (typeof msg.payload.wind !== "number") return { payload: "IN" };\n')}return { payload: (msg.payload.wind ?? 0) > 40 ? "IN" : "OUT" };`,
        ),
        says('awning/set'),
      ),

    'a queue that is emptied though nothing was sent': (either) =>
      chain(
        hears('hive/weight'),
        fn(
          'queue',
          'const rows = [...(flow.get("rows") ?? []), msg.payload];\nflow.set("rows", rows);\nreturn { payload: rows };',
        ),
        gets({ method: 'POST' }),
        fn('clear', `${either('', 'if (msg.statusCode !== 200) return null;\n')}flow.set("rows", []);`),
      ),
  },
  unavailable: {
    'a polled state that counts as zero': (either) => [
      SERVER,
      ...chain(
        every(60),
        looksUp('sensor.pool'),
        fn('cold', `if ((parseFloat(msg.payload)${either(' || 0', '')}) < 24) return msg;`),
        calls('switch.turn_on', 'switch.pool'),
      ),
    ],
    'a button that comes back': (either) => [
      SERVER,
      ...chain(
        onChange('binary_sensor.bell', { ifState: 'on', outputs: 2, ...either({}, IGNORING) }),
        calls('lock.unlock', 'lock.gate'),
      ),
    ],
    'a person who seems to leave': (either) => [
      SERVER,
      ...chain(
        onChange('person.anna', either({}, IGNORING)),
        choose('away', [rule('neq', 'home', 'str')]),
        calls('alarm_control_panel.alarm_arm_away', 'alarm_control_panel.house'),
      ),
    ],
    'a meter that seems to start from zero': (either) => [
      SERVER,
      ...chain(
        onChange('sensor.water_total'),
        fn(
          'use',
          `const now = parseFloat(msg.payload)${either(' || 0;', ';\nif (isNaN(now)) return null;')}\nconst used = now - (context.get("last") ?? now);\ncontext.set("last", now);\nif (used > 0.5) return { payload: "leak" };`,
        ),
        says('phone/note'),
      ),
    ],
    'a filter that a dropout resets': (either) =>
      chain(
        hears('washer/state'),
        either(null, choose('known', [rule('neq', 'unavailable', 'str')])),
        changes,
        choose('done', [rule('eq', 'finished', 'str')]),
        says('phone/note'),
      ),

    'a null reading taken for a low one': (either) =>
      chain(
        hears('zigbee2mqtt/cellar'),
        fn(
          'frost',
          `${either('', 'if (msg.payload.temperature === null) return null;\n')}if (msg.payload.temperature < 5) return { payload: "ON" };`,
        ),
        says('cellar/heater'),
      ),
    'a dropout that ends a wash': (either) => [
      SERVER,
      ...chain(
        onChange('sensor.washer_power'),
        fn(
          'done',
          `${either('', 'if (isNaN(parseFloat(msg.payload))) return null;\n')}const watts = parseFloat(msg.payload) || 0;\nif (watts > 100) context.set("running", true);\nelse if (watts < 3 && context.get("running")) { context.set("running", false); return msg; }`,
        ),
        calls('light.turn_on', 'light.laundry'),
      ),
    ],
  },
  race: {
    'one key for the timers of all rooms': (either) =>
      through(
        'room/+/motion',
        either(
          'context.set("room", msg.topic);\nsetTimeout(() => node.send({ payload: context.get("room") }), 60000);',
          'setTimeout(() => node.send({ payload: msg.topic }), 60000);',
        ),
        'house/empty',
      ),
    'a busy flag that is set too late': (either) => [
      ...chain(
        hears('order/new'),
        fn(
          'free',
          `if (flow.get("busy")) return null;\n${either('', 'flow.set("busy", true);\n')}return msg;`,
        ),
        waits(2),
        fn('start', 'flow.set("busy", true);\nreturn { payload: "START" };', ['out mixer/set', 'mixing']),
      ),
      says('mixer/set'),
      ...chain({ ...waits(30), id: 'mixing', name: 'mixing' }, fn('done', 'flow.set("busy", false);')),
    ],
    'an undeclared variable in a timer': (either) =>
      chain(
        hears('room/+/motion'),
        fn(
          'off',
          `${either('', 'const ')}room = msg.topic.split("/")[1];\nsetTimeout(() => node.send({ topic: "light/" + room, payload: "OFF" }), 30000);`,
        ),
        says('', 'light'),
      ),
    'a count that is read before a pause': (either) =>
      chain(
        hears('car/in'),
        either(fn('read', 'msg.count = flow.get("cars") ?? 0;\nreturn msg;'), null),
        waits('2'),
        fn(
          'store',
          `msg.payload = ${either('msg.count', '(flow.get("cars") ?? 0)')} + 1;\nflow.set("cars", msg.payload);\nreturn msg;`,
        ),
        says('car/count'),
      ),
    'a topic that waits in context': (either) =>
      chain(
        hears('room/+/motion'),
        fn('note', `${either('flow.set("room", ', 'msg.room = (')}msg.topic.split("/")[1]);\nreturn msg;`),
        waits('30'),
        fn('off', `return { topic: "light/" + ${either('flow.get("room")', 'msg.room')}, payload: "OFF" };`),
        says('', 'light'),
      ),
    'the parts of one message': (either) =>
      chain(
        every(60),
        fn('zones', 'return [["a", "b"].map((zone) => ({ zone }))];'),
        fn('note', `${either('flow.set("zone", msg.zone);', '')}\nreturn msg;`),
        fn('poll', `return { payload: ${either('flow.get("zone")', 'msg.zone')} };`),
        says('zone/poll'),
      ),
  },
  'shared-object': {
    'a backup that is no copy': (either) =>
      through(
        'lamp/state',
        `if (typeof msg.payload !== "object") return null;\nmsg.before = ${either('msg.payload', '{ ...msg.payload }')};\nmsg.payload.level = 100;\nreturn msg;`,
        'lamp/set',
      ),
    'a last value that is the present one': (either) =>
      through(
        'vat/level',
        `const now = context.get("now") ?? {};\nconst last = context.get("last");\nnow.level = msg.payload;\ncontext.set("now", now);\nconst isNew = last?.level !== now.level;\ncontext.set("last", ${either('now', '{ ...now }')});\nif (isNew) return msg;`,
        'vat/change',
      ),
    'a history of one record': (either) =>
      through(
        'vat/level',
        `const row = ${either('context.get("row") ?? {}', '{}')};\nrow.level = msg.payload;\ncontext.set("row", row);\nconst rows = [...(context.get("rows") ?? []), row].slice(-5);\ncontext.set("rows", rows);\nreturn { payload: JSON.stringify(rows) };`,
        'vat/history',
      ),
    'one message that a loop changes': (either) =>
      chain(
        hears('all/off'),
        fn(
          'each',
          `const all = [];\nfor (const room of ["hall", "loft"]) {\n  const one = ${either('msg', '{ ...msg }')};\n  one.topic = "lamp/" + room;\n  all.push(one);\n}\nreturn [all];`,
        ),
        says('', 'lamp'),
      ),
    'a stored list that is turned round': (either) =>
      chain(
        hears('gate/badge'),
        fn(
          'latest',
          `const all = context.get("all") ?? [];\nall.push(Date.now());\ncontext.set("all", all);\nreturn { payload: ${either('all', '[...all]')}.reverse()[0] };`,
        ),
        says('gate/latest'),
      ),
    'a record that changes while it waits': (either) =>
      chain(
        hears('press/stroke'),
        fn(
          'count',
          `const batch = flow.get("batch") ?? { strokes: 0 };\nbatch.strokes += 1;\nflow.set("batch", batch);\nreturn { payload: ${either('batch', '{ ...batch }')} };`,
        ),
        waits('5'),
        says('press/log'),
      ),
    'two names for one message': (either) => [
      ...chain(
        hears('pump/swap'),
        fn(
          'both',
          `const first = msg;\nconst second = ${either('msg', 'RED.util.cloneMessage(msg)')};\nfirst.payload = "ON";\nsecond.payload = "OFF";\nreturn [first, second];`,
          ['out pump/1'],
          ['out pump/2'],
        ),
      ),
      says('pump/1'),
      says('pump/2'),
    ],
    'a stored reading that a later node converts': (either) => [
      ...chain(
        hears('oven/state'),
        fn('keep', `flow.set("oven", ${either('msg.payload', '{ ...msg.payload }')});\nreturn msg;`),
        fn('convert', 'msg.payload.temp = msg.payload.temp * 1.8 + 32;\nreturn msg;'),
        says('oven/fahrenheit'),
      ),
      ...chain(
        hears('oven/ask'),
        fn('tell', 'return { payload: flow.get("oven")?.temp ?? 0 };'),
        says('oven/celsius'),
      ),
    ],
  },
  'text-number': {
    'two parts of a line that are added': (either) =>
      chain(
        hears('meter/line', 'utf8'),
        fn(
          'sum',
          `const parts = msg.payload.split(";")${either('', '.map(Number)')};\nif (parts.length > 1) return { payload: parts[0] + parts[1] };`,
        ),
        says('meter/sum'),
      ),
    'a state against a text in a switch': (either) => [
      SERVER,
      ...chain(
        onChange('sensor.lux', IGNORING),
        choose('dark', [rule('lt', 30, either('str', 'num'))]),
        calls('light.turn_on', 'light.hall'),
      ),
    ],
    'a state that JSONata compares with a number': (either) => [
      SERVER,
      ...chain(
        onChange('sensor.tank', IGNORING),
        sets('is low', 'payload', `${either('payload', '$number(payload)')} < 20`, 'jsonata'),
        says('tank/low'),
      ),
    ],
    'a step that is added to text': (either) =>
      chain(
        hears('heat/target', 'utf8'),
        fn('boost', `return { payload: ${either('msg.payload', 'Number(msg.payload)')} + 2 };`),
        says('heat/boosted'),
      ),
    'a strict test of a number against text': (either) =>
      chain(
        hears('gate/contact'),
        fn(
          'open',
          `if (${either('msg.payload', 'String(msg.payload)')} === "1") return { payload: "open" };`,
        ),
        says('gate/shown'),
      ),
    'a field that one firmware sends as text': (either) =>
      chain(
        hears('remote/key'),
        fn(
          'scene',
          `switch (${either('msg.payload.button', 'Number(msg.payload.button)')}) {\n  case 2: return { payload: "dim" };\n}`,
        ),
        says('lamp/scene'),
      ),
    'a median that is sorted as text': (either) =>
      chain(
        hears('well/depth'),
        fn(
          'median',
          `if (typeof msg.payload !== "number") return null;\nconst last = [...(context.get("last") ?? []), msg.payload].slice(-3);\ncontext.set("last", last);\nreturn { payload: [...last].sort(${either('', '(a, b) => a - b')})[last.length >> 1] };`,
        ),
        says('well/median'),
      ),
  },
  dead: {
    'the word reset as the payload for a delay': (either) => [
      ...chain(hears('stairs/on'), waits(300), says('stairs/off')),
      ...chain(hears('stairs/keep'), into('wait', sets('cancel', either('payload', 'reset'), 'reset'))),
    ],
    'a case with no break': (either) =>
      through(
        'fan/mode',
        `let speed = 0;\nswitch (msg.payload) {\ncase "low": speed = 1;${either('', ' break;')}\ncase "high": speed = 2;\n}\nreturn { payload: speed };`,
        'fan/speed',
      ),
    'a write after the return': (either) =>
      through(
        'tap/state',
        either('return msg;\nflow.set("tap", msg.payload);', 'flow.set("tap", msg.payload);\nreturn msg;'),
        'tap/shown',
      ),
    'a return inside forEach': (either) =>
      through(
        'lawn/start',
        `[1, 2].forEach((payload) => { ${either('return { payload };', 'node.send({ payload });')} });`,
        'lawn/zone',
      ),
    'code with no return': (either) =>
      through(
        'cistern/level',
        `msg.payload = msg.payload > 3;${either('', '\nreturn msg;')}`,
        'cistern/full',
      ),
    'two rules that undo each other': (either) => {
      const turns = (from, to) => ({
        t: 'change',
        p: 'payload',
        pt: 'msg',
        from,
        fromt: 'str',
        to,
        tot: 'str',
      });
      return chain(
        hears('relay/in'),
        node('invert', 'change', {
          rules: [turns('ON', either('OFF', 'off')), turns('OFF', either('ON', 'on'))],
        }),
        says('relay/out'),
      );
    },
    'a filter after a constant': (either) =>
      chain(hears('door/bell'), sets('ring', 'payload', 'ring'), either(changes, null), says('hall/chime')),
    'a trigger that nothing resets': (either) =>
      chain(
        hears('cellar/leak'),
        node('once', 'trigger', { op1: 'wet', duration: '0', reset: either('', 'dry') }),
        says('cellar/alarm'),
      ),
    'a wait that each poll extends': (either) =>
      chain(
        every(30),
        node('quiet', 'trigger', {
          op1type: 'nul',
          op2: 'due',
          op2type: 'str',
          duration: '60',
          units: 's',
          extend: either(true, false),
        }),
        says('report/due'),
      ),
    'a reset inside the payload': (either) => [
      ...chain(
        hears('press/start'),
        node('timer', 'trigger', {
          op1type: 'nul',
          op2: 'late',
          op2type: 'str',
          duration: '5',
          units: 'min',
        }),
        says('press/alarm'),
      ),
      ...chain(
        hears('press/stop'),
        fn('stop', either('return { payload: { reset: true } };', 'return { reset: true };'), ['timer']),
      ),
    ],
    'a join that waits for one topic too many': (either) => [
      into('join', hears('mains/volts')),
      ...chain(hears('mains/amps'), joins(either('3', '2')), says('mains/both')),
    ],
    'a join of messages with no topic': (either) => [
      ...['volts', 'amps'].flatMap((name) =>
        chain(
          hears(`mains/${name}`),
          fn(name, `return { ${either('', `topic: "${name}", `)}payload: msg.payload };`, ['join']),
        ),
      ),
      ...chain(joins('2'), says('mains/both')),
    ],
    'a switch for the word that a dashboard shows': (either) => [
      SERVER,
      ...chain(
        onChange('binary_sensor.door'),
        choose('open', [rule('eq', either('open', 'on'), 'str')]),
        calls('light.turn_on', 'light.porch'),
      ),
    ],
    'a trigger for a state in another case': (either) => [
      SERVER,
      ...chain(
        onChange('person.ann', { ifState: either('Home', 'home') }),
        calls('light.turn_on', 'light.porch'),
      ),
    ],
    'the message in place of its payload': (either) =>
      through(
        'fan/set',
        `return { payload: ${either('msg', 'msg.payload')} === "ON" ? 1 : 0 };`,
        'fan/relay',
      ),
    'a reset by 0 that gets false': (either) =>
      chain(
        hears('door/state'),
        fn('open', 'return { payload: msg.payload === "open" };'),
        node('timer', 'trigger', {
          op1type: 'nul',
          op2: 'ALARM',
          op2type: 'str',
          duration: '5',
          units: 'min',
          reset: either('0', 'false'),
        }),
        says('door/alarm'),
      ),
    'a misspelt key behind an alias of flow': (either) => [
      ...chain(hears('pool/target'), sets('keep', 'target', 'payload', 'msg', 'flow')),
      ...chain(
        hears('pool/temp'),
        fn(
          'show',
          `const store = flow;\nreturn { payload: store.get("${either('taget', 'target')}") ?? 20 };`,
        ),
        says('pool/shown'),
      ),
    ],
    'a field that the stored settings lack': (either) => [
      ...chain(atStart(0.1), sets('keep', 'settings', '{"limit":30}', 'json', 'flow')),
      ...chain(
        hears('pool/temp'),
        fn(
          'check',
          `const settings = flow.get("settings");\nif (settings && msg.payload > settings.${either('highest', 'limit')}) return { payload: "hot" };`,
        ),
        says('pool/alarm'),
      ),
    ],
    'a wider rule first': (either) => [
      ...chain(
        hears('silo/level'),
        choose(
          'how full',
          either([rule('gt', 70), rule('gt', 90)], [rule('gt', 90), rule('gt', 70)]),
          { checkall: 'false' },
          ['out silo/a'],
          ['out silo/b'],
        ),
      ),
      says('silo/a'),
      says('silo/b'),
    ],
    'a wider branch first': (either) =>
      chain(
        hears('air/co2'),
        fn(
          'fan',
          `const ppm = msg.payload;\nif (ppm > ${either(800, 1200)}) msg.payload = 1;\nelse if (ppm > ${either(1200, 800)}) msg.payload = 2;\nelse msg.payload = 0;\nreturn msg;`,
        ),
        says('fan/speed'),
      ),
    'a key in the wrong context': (either) => [
      ...chain(hears('alarm/arm'), sets('keep', 'armed', 'payload', 'msg', 'flow')),
      ...chain(
        hears('hall/motion'),
        fn('siren', `if (${either('global', 'flow')}.get("armed")) return { payload: "ON" };`),
        says('siren/set'),
      ),
    ],
    'a key in the wrong store': (either) => [
      ...chain(hears('alarm/arm'), fn('keep', 'flow.set("armed", msg.payload, "file");')),
      ...chain(
        hears('hall/motion'),
        fn('siren', `if (flow.get("armed"${either('', ', "file"')})) return { payload: "ON" };`),
        says('siren/set'),
      ),
    ],
    'a word in another case': (either) =>
      chain(
        hears('coop/button'),
        sets('wish', 'payload', 'OPEN'),
        choose('which', [rule('eq', either('open', 'OPEN'), 'str')]),
        says('coop/door'),
      ),
    'a reset by a word that nothing sends': (either) => [
      ...chain(
        hears('oven/on'),
        sets('start', 'payload', 'start'),
        node('timer', 'trigger', {
          op1type: 'nul',
          op2: 'left on',
          op2type: 'str',
          duration: '1',
          units: 'hr',
          reset: either('cancel', 'stop'),
          bytopic: 'all',
        }),
        says('oven/alarm'),
      ),
      ...chain(hears('oven/off'), { ...sets('stop', 'payload', 'stop'), wires: [['timer']] }),
    ],
    'a field that the node before calls otherwise': (either) =>
      chain(
        hears('boat/bilge'),
        fn('judge', 'return { payload: { wet: msg.payload > 3 } };'),
        choose('is wet', [rule('true')], { property: either('payload.flooded', 'payload.wet') }),
        says('boat/pump'),
      ),
    'JSON text that is never parsed': (either) =>
      chain(
        hears('shed/sensor', either('utf8', 'json')),
        choose('frost', [rule('lt', 2)], { property: 'payload.celsius' }),
        says('shed/heater'),
      ),
    'true as text': (either) =>
      chain(
        hears('leak/sensor'),
        sets('wet', 'payload', 'true', either('str', 'bool')),
        choose('is wet', [rule('true')]),
        says('water/shut'),
      ),
    'a property that nothing sets': (either) =>
      chain(
        hears('lift/call'),
        sets('note', 'floor', 'payload', 'msg'),
        choose('top', [rule('eq', 3)], { property: either('storey', 'floor') }),
        says('lift/up'),
      ),
    'a switch that another has shut out': (either) =>
      chain(
        hears('pond/temp'),
        choose('warm', [rule('gt', either(20, 0))]),
        choose('cold', [rule('lt', 5)]),
        says('pond/heater'),
      ),

    'December as month 12': (either) =>
      chain(
        hears('porch/dusk'),
        fn('season', `if (new Date().getMonth() === ${either(12, 11)}) return { payload: "on" };`),
        says('porch/star'),
      ),
    'context that another node has set': (either) => [
      ...chain(hears('room/target'), fn('keep', `${either('context', 'flow')}.set("target", msg.payload);`)),
      ...chain(
        hears('room/temp'),
        fn('heat', `return { payload: msg.payload < (${either('context', 'flow')}.get("target") || 20) };`),
        says('room/heat'),
      ),
    ],
    'a delay that the node ignores': (either) =>
      chain(
        hears('bed/water'),
        fn('time', 'return { delay: 90000, payload: "off" };'),
        { ...waits(5), pauseType: either('delay', 'delayv') },
        says('bed/valve'),
      ),
    'a topic outside the subscription': (either) =>
      chain(
        hears('barn/+/state'),
        choose('door', [rule('eq', either('barn/door/status', 'barn/door/state'), 'str')], {
          property: 'topic',
        }),
        says('phone/door'),
      ),
    'a slip in a short name': (either) =>
      chain(
        hears('gate/open'),
        fn('address', `msg.${either('topc', 'topic')} = "gate/lamp";\nreturn msg;`),
        says('', 'out'),
      ),
  },
  gap: {
    'day and night with an hour between them': (either) =>
      chain(
        every(600),
        fn(
          'mode',
          `const hour = new Date().getHours();\nif (hour > 6 && hour < 22) return { payload: "day" };\nif (hour ${either('<', '<=')} 6 || hour >= 22) return { payload: "night" };`,
        ),
        says('house/mode'),
      ),
    'two rules that leave out their limit': (either) => [
      ...chain(
        hears('roof/lux'),
        choose(
          'light',
          [rule('lt', 500), rule(either('gt', 'gte'), 500)],
          {},
          ['out shade/up'],
          ['out shade/down'],
        ),
      ),
      says('shade/up'),
      says('shade/down'),
    ],
    'a limit that falls through to the lowest class': (either) =>
      chain(
        hears('battery/state'),
        fn(
          'class',
          `const soc = msg.payload.soc;\nif (soc > 20 && soc < 80) return { payload: "normal" };\nif (soc ${either('>', '>=')} 80) return { payload: "full" };\nreturn { payload: "empty" };`,
        ),
        says('battery/class'),
      ),
    'a reading that passes unchanged': (either) =>
      chain(
        hears('soil/moisture'),
        fn(
          'decide',
          `if (msg.payload < 30) msg.payload = "ON";\nelse if (msg.payload ${either('>', '>=')} 30) msg.payload = "OFF";\nreturn msg;`,
        ),
        says('drip/set'),
      ),

    'whole limits for a reading with decimals': (either) => [
      ...chain(
        hears('air/pm25'),
        choose(
          'grade',
          [
            rule('btwn', 0, 'num', { v2: '12', v2t: 'num' }),
            rule('btwn', either(13, 12), 'num', { v2: '35', v2t: 'num' }),
            rule('gt', 35),
          ],
          { checkall: 'false' },
          ['out air/good'],
          ['out air/fair'],
          ['out air/bad'],
        ),
      ),
      says('air/good'),
      says('air/fair'),
      says('air/bad'),
    ],
    'bands in code with a hole between them': (either) =>
      chain(
        hears('roof/wind'),
        fn(
          'band',
          `const wind = msg.payload;\nif (wind >= 0 && wind <= 20) return { payload: "calm" };\nif (wind ${either('>= 21', '> 20')} && wind <= 50) return { payload: "fresh" };\nif (wind > 50) return { payload: "storm" };`,
        ),
        says('roof/band'),
      ),
  },
  flapping: {
    'an alert at each crossing': (either) =>
      chain(
        hears('rack/temp'),
        fn(
          'hot',
          `if (msg.payload > 35) return { payload: true };\nif (msg.payload <= ${either(35, 32)}) return { payload: false };`,
        ),
        changes,
        choose('is hot', [rule('true')]),
        says('phone/notify'),
      ),
    'a switch with one limit': (either) => [
      ...chain(
        hears('bath/humidity'),
        choose('damp', [rule('gte', 70), rule('lt', either(70, 60))], {}, ['on'], ['off']),
      ),
      ...['on', 'off'].map((id) => ({ ...sets(id, 'payload', id), wires: [['out fan/set']] })),
      says('fan/set'),
    ],
    'an entity with one limit': (either) => [
      SERVER,
      ...chain(
        onChange('sensor.solar_power', { stateType: 'num', ...IGNORING }),
        choose(
          'enough',
          [rule('gt', 1500), rule(either('lte', 'lt'), either(1500, 1000))],
          {},
          ['switch.turn_on'],
          ['switch.turn_off'],
        ),
      ),
      calls('switch.turn_on', 'switch.boiler'),
      calls('switch.turn_off', 'switch.boiler'),
    ],
    'a reading that is polled': (either) => [
      ...chain(hears('store/temp'), sets('keep', 'temp', 'payload', 'msg', 'flow')),
      ...chain(
        every(30),
        fn(
          'cool',
          `const temp = flow.get("temp");\nif (temp > 4) return { payload: 1 };\nif (temp <= ${either(4, 2)}) return { payload: 0 };`,
        ),
        says('cooler/set'),
      ),
    ],
    'no mean of the last readings': (either) =>
      chain(
        hears('mast/wind'),
        fn(
          'awning',
          `const last = [...(context.get("last") ?? []), msg.payload].slice(-${either(1, 5)});\ncontext.set("last", last);\nreturn { payload: last.reduce((a, b) => a + b) / last.length > 12 ? "close" : "open" };`,
        ),
        says('awning/set'),
      ),
    'no least time between changes': (either) =>
      chain(
        hears('sump/level'),
        fn(
          'pump',
          `const want = msg.payload > 45;\nif (want === context.get("on")${either('', ' || Date.now() - context.get("since") < 300000')}) return null;\ncontext.set("on", want);\ncontext.set("since", Date.now());\nreturn { payload: want };`,
        ),
        says('sump/pump'),
      ),
  },
  clock: {
    'a table of 24 hours on a day of 25': (either) =>
      through(
        'tariff/ask',
        `const prices = Array(24).fill(30);\nconst hour = ${either('Math.floor((Date.now() - new Date().setHours(0, 0, 0, 0)) / 3600000)', 'new Date().getHours()')};\nreturn { payload: prices[hour] / 100 };`,
        'tariff/now',
      ),
    'a night in two switches': (either) =>
      chain(
        hears('hall/motion'),
        fn('hour', 'return { payload: new Date().getHours() };'),
        choose('late', [rule('gte', either(22, 1))]),
        choose('early', [rule('lt', 6)]),
        says('hall/dim'),
      ),
    'a time as text with no leading zero': (either) =>
      through(
        'tank/poll',
        `const now = new Date();\nconst time = ${either('now.getHours() + ":" + now.getMinutes()', 'now.toTimeString().slice(0, 5)')};\nreturn { payload: time >= "07:30" && time < "21:00" };`,
        'tank/light',
      ),
    'a night in an object of settings': (either) =>
      through(
        'hall/motion',
        `const night = { from: 22, to: 6 };\nconst hour = new Date().getHours();\nreturn { payload: hour >= night.from ${either('&&', '||')} hour < night.to };`,
        'hall/dim',
      ),
    'chosen hours that may run past midnight': (either) =>
      through(
        'tariff/hours',
        `const { from, to } = msg.payload;\nconst hour = new Date().getHours();\nreturn { payload: ${either('', 'from > to ? hour >= from || hour < to : ')}hour >= from && hour < to };`,
        'tariff/cheap',
      ),
    'a night that can never be': (either) =>
      chain(
        hears('stairs/motion'),
        fn(
          'night',
          `const hour = new Date().getHours();\nif (hour >= 22 ${either('&&', '||')} hour < 6) return { payload: "dim" };`,
        ),
        says('stairs/lamp'),
      ),
    'minutes since the start of the day': (either) => {
      const now = either(
        'new Date().getHours() * 60 + new Date().getMinutes()',
        'Math.floor(Date.now() / 60000)',
      );
      return [
        ...chain(hears('mill/start'), fn('begin', `flow.set("began", ${now});`)),
        ...chain(
          hears('mill/stop'),
          fn(
            'end',
            `if (flow.get("began") === undefined) return null;\nreturn { payload: ${now} - flow.get("began") };`,
          ),
          says('mill/minutes'),
        ),
      ];
    },
    'a pause that midnight never ends': (either) => {
      const now = either('new Date().getHours() * 60 + new Date().getMinutes()', 'Date.now() / 60000');
      return chain(
        hears('trap/sprung'),
        fn(
          'once',
          `const now = ${now};\nif (now - (context.get("last") ?? -99) < 30) return null;\ncontext.set("last", now);\nreturn { payload: "sprung" };`,
        ),
        says('phone/note'),
      );
    },
    'a job in the hour that is skipped': (either) =>
      chain(
        every(60),
        fn(
          'due',
          `const now = new Date();\nif (now.getHours() === ${either(2, 4)} && now.getMinutes() === 30) return { payload: "start" };`,
        ),
        says('softener/regenerate'),
      ),
    'the hour after the last': (either) =>
      chain(
        hears('tariff/ask'),
        fn(
          'next',
          `const prices = Array.from({ length: 24 }, (_, hour) => hour + 10);\nreturn { payload: prices[(new Date().getHours() + 1)${either('', ' % 24')}] };`,
        ),
        says('tariff/next'),
      ),

    'the date in UTC for a local day': (either) =>
      chain(
        hears('meter/pulse'),
        fn(
          'day',
          `return { payload: new Date().${either('toISOString().slice(0, 10)', 'toLocaleDateString("sv")')} };`,
        ),
        says('meter/day'),
      ),
    'yesterday on the first of a month': (either) =>
      chain(
        at('05 06 * * *'),
        fn(
          'yesterday',
          `const day = new Date();\n${either('', 'day.setDate(day.getDate() - 1);\n')}return { payload: day.getFullYear() + "-" + (day.getMonth() + 1) + "-" + (day.getDate()${either(' - 1', '')}) };`,
        ),
        says('report/day'),
      ),
    'the name of the day before': (either) =>
      chain(
        at('05 06 * * *'),
        fn(
          'yesterday',
          `const names = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];\nreturn { payload: names[${either('new Date().getDay() - 1', '(new Date().getDay() + 6) % 7')}].toUpperCase() };`,
        ),
        says('report/day'),
      ),
    'a run time from hours and minutes': (either) => {
      const now = either('new Date().getHours() * 60 + new Date().getMinutes()', 'Date.now() / 60000');
      return chain(
        hears('press/state'),
        fn(
          'time',
          `if (msg.payload === "on") context.set("since", ${now});\nelse if (msg.payload === "off" && context.get("since") !== undefined)\n  return { payload: ${now} - context.get("since") };`,
        ),
        says('press/minutes'),
      );
    },
  },
};

export const CASES = Object.entries(MADE).flatMap(([kind, cases]) =>
  Object.entries(cases).map(([name, make]) => ({
    name,
    kind,
    buggy: flowOf(make((bug) => bug)),
    fixed: flowOf(make((_, cure) => cure)),
  })),
);
