import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shakedown } from '../support/cli';
import { fn, node } from '../support/flows';
import { startLiveRed } from '../support/live-red';
import { folderWith } from '../support/paths';
import { deskOf, RECORDING_TAB } from '../support/recording';

// Every secret is made up. It has LEAK in it, or is one of two numbers.
const LEAK = /LEAK\w*|(?<![\da-f.])(770102|831945)(?![\da-f])/i;
const PROCESS = {
  DB_PASS: 'LEAK01 db/pass',
  OPENWEATHER_KEY: 'LEAK02owm',
  WHATEVER: 'LEAK03x9',
  ALARM_PIN: '831945',
  SLACK_WEBHOOK: 'https://hooks.slack.example/services/T0/B0/LEAK04slack',
  AZURE: 'HostName=h.example;DeviceId=d;SharedAccessKey=LEAK05azure',
  LIMIT: '30',
};
const PAYLOADS = [
  { user: 'a', pass: 'LEAK06pass' },
  { ssid: 'x', psk: 'LEAK07psk' },
  'https://api.telegram.example/bot123456:LEAK08telegram/sendMessage',
  { auth: 'Bearer LEAK09bearer', config: { network_key: 'LEAK10zigbee' } },
  'password: LEAK11yaml',
  '<password>LEAK12xml</password>',
  { apiKey1: 'LEAK13', key: 'LEAK14key' },
  770102,
  831945,
];
const CODE = `const apiKey = 'LEAK15code';
if (msg.payload === env.get('DOOR_PASSWORD')) return { payload: 'door opens' };
if (msg.payload === Number(env.get('ALARM_PIN'))) return { payload: 'alarm is off' };
if (msg.payload === 'again') return { payload: env.get('API_TOKEN') };
const login = 'ann:' + env.get('DB_PASS');
node.warn('logging in as ' + login);
msg.payload = {
  given: msg.payload, hot: env.get('LIMIT') > 20, [apiKey]: global.get('tuya'), last: flow.get('pass'),
  basic: 'Basic ' + Buffer.from(login).toString('base64'), bytes: Buffer.from(login),
  url: env.get('SLACK_WEBHOOK') + '?p=' + encodeURIComponent(env.get('DB_PASS')),
  all: [env.get('OPENWEATHER_KEY'), env.get('WHATEVER'), env.get('AZURE'), env.get('API_TOKEN'), env.get('VAULT'), env.get('SMTP')],
};
return msg;`;
const FLOW = [
  {
    id: 'tab',
    type: 'tab',
    label: 'Tab',
    env: [
      { name: 'API_TOKEN', type: 'str', value: 'LEAK16tab' },
      { name: 'DOOR_PASSWORD', type: 'num', value: '770102' },
      { name: 'VAULT', type: 'cred' },
    ],
  },
  node('in', 'link in', { links: ['out'] }, ['use']),
  fn('use', CODE, ['sign']),
  node(
    'sign',
    'change',
    { rules: [{ t: 'set', p: 'headers.Authorization', pt: 'msg', to: 'Bearer LEAK17change', tot: 'str' }] },
    ['inner'],
  ),
  node('inner', 'subflow:sub', { env: [{ name: 'CLIENT_SECRET', type: 'str', value: 'LEAK18instance' }] }, [
    'shown',
  ]),
  node('shown', 'debug', { complete: 'true' }),
  {
    id: 'sub',
    type: 'subflow',
    name: 'Sub',
    env: [{ name: 'CLIENT_SECRET', type: 'str', value: 'LEAK19default' }],
    in: [{ wires: [{ id: 'add' }] }],
    out: [{ wires: [{ id: 'add', port: 0 }] }],
  },
  { ...fn('add', 'msg.extra = env.get("CLIENT_SECRET"); return msg;', []), z: 'sub' },
  {
    ...node('api', 'http request', { url: 'https://u:LEAK20url@api.example/?apikey=LEAK21query' }),
    z: 'desk',
  },
  ...RECORDING_TAB.map((each) =>
    each.id === 'route'
      ? { ...each, initialize: 'global.set("tuya", { localKey: "LEAK22tuya", pin: "LEAK23pin" });' }
      : each,
  ),
];

/** The text, and whatever in it reads as base64. */
const decoded = (text) =>
  text +
  (text.match(/[A-Za-z\d+/]{12,}/g) ?? [])
    .map((run) => Buffer.from(run, 'base64').toString('latin1'))
    .join('\n');

describe('secrets in every place that a flow can get one', () => {
  let folder, report;
  const printed = [];
  async function run(command, ...more) {
    const result = await shakedown(
      [command, 'flows.json', '--tab', 'Tab', '--concurrency', '1', ...more],
      folder,
    );
    printed.push(result.stdout, result.stderr);
    return result;
  }

  before(async () => {
    const reportFile = path.join(folderWith(), 'report');
    const credentials = { tab: { VAULT: 'LEAK24cred' }, api: { user: 'ann', password: 'LEAK25node' } };
    const red = await startLiveRed(
      { 'flows.json': FLOW, 'flows_cred.json': credentials },
      { ...PROCESS, REPORT_FILE: reportFile },
    );
    try {
      const desk = deskOf(red, reportFile);
      report = await desk.record(async () => {
        for (const payload of [...PAYLOADS, 'echo of LEAK25node']) await desk.send({ payload });
      });
      folder = folderWith({ 'flows.json': FLOW });
      fs.cpSync(path.join(red.userDir, 'tests'), path.join(folder, 'tests'), { recursive: true });
    } finally {
      await red.script.stop();
    }
  });

  it('are named by a recording, which reproduces', () => {
    assert.equal(report.difference, undefined);
    assert.equal(report.warnings.length, 1);
    assert.match(report.warnings[0], /^secrets left out: ALARM_PIN, API_TOKEN, .*DB_PASS/);
    assert.match(
      fs.readFileSync(path.join(folder, 'tests', path.basename(report.trace)), 'utf8'),
      /door opens[^]*alarm is off/,
    );
  });

  it('are not needed by the test, which notices a wrong one', async () => {
    assert.equal((await run('test', '--scenario', 'tests')).code, 0);
    assert.equal((await run('test', '--scenario', 'tests', '--env', 'DB_PASS=LEAK26other')).code, 0);
    const wrong = JSON.stringify(FLOW).replace(
      "'ann:' + env.get('DB_PASS')",
      "'ann:' + env.get('API_TOKEN')",
    );
    const result = await shakedown(
      ['test', 'flows.json', '--tab', 'Tab', '--scenario', path.join(folder, 'tests')],
      folderWith({ 'flows.json': wrong }),
    );
    printed.push(result.stdout, result.stderr);
    assert.equal(result.code, 1);
  });

  it('are in no file and no output of test, mutate and improve', async () => {
    const own = folderWith({
      'own.jsonl': [
        { time: 0, control: { settings: { env: { DB_PASS: 'LEAK27scenario' } } } },
        { time: 0, channel: 'in', data: { payload: { password: 'LEAK28field' } } },
      ],
    });
    const options = ['--scenario', 'tests', own, '--env', 'SMTP=LEAK29option'];
    for (const words of [
      ['test', '--update', '--junit', 'junit.xml'],
      ['mutate', '--json'],
      ['mutate', '--shard', '1/2'],
      ['improve', '--tries', '60', '--out', 'written'],
    ]) {
      const { code, stderr } = await run(...words, ...options);
      assert.equal(code, 0, stderr);
    }
    assert.ok(fs.readdirSync(path.join(folder, 'written')).length > 0);
    const files = fs
      .readdirSync(folder, { recursive: true })
      .map((name) => path.join(folder, name))
      .filter((file) => fs.statSync(file).isFile() && !file.endsWith('flows.json'));
    assert.ok(
      ['index.html', '.results', 'shard-1-of-2.json'].every((end) =>
        files.some((file) => file.endsWith(end)),
      ),
    );
    for (const file of [...files, path.join(own, 'own.expected.jsonl')])
      assert.equal(
        LEAK.exec(path.basename(file) + decoded(fs.readFileSync(file, 'utf8')))?.[0],
        undefined,
        file,
      );
    assert.equal(LEAK.exec(decoded([report.text, ...printed].join('\n')))?.[0], undefined);
  });
});
