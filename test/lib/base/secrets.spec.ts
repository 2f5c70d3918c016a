import assert from 'node:assert/strict';
import fc from 'fast-check';
import { loadShapes, Secrets } from '../../../lib/base/secrets';
import { findInCode } from '../../../lib/base/secrets/in-text';

const base64 = (text) => Buffer.from(text).toString('base64');
const knowing = (variables, notSecret = []) => {
  const secrets = new Secrets(notSecret);
  secrets.learnVariables(variables);
  return secrets;
};
const cleaned = (data, notSecret = []) => {
  const secrets = new Secrets(notSecret);
  secrets.learnFrom(data);
  return secrets.conceal(data);
};

describe('secrets', () => {
  before(loadShapes);

  it('are followed into every encoding, which is kept', () => {
    const forms = (secret) => ({
      text: `log in with ${secret}, please`,
      url: `https://example.test/?x=${encodeURIComponent(secret)}&y=1`,
      form: new URLSearchParams({ x: secret }).toString(),
      json: JSON.stringify({ x: JSON.stringify([secret]) }),
      basic: ['a', 'an', 'ann'].map((user) => `Basic ${base64(`${user}:${secret}`)}`),
      bytes: { $buffer: base64(`<${secret}>`) },
      hex: Buffer.from(secret).toString('hex'),
      [secret]: 1,
    });
    const secret = fc.stringMatching(/^[A-Z][a-z]\d[ -#&-z]{5,30}[a-z]é?$/);
    fc.assert(
      fc.property(secret, (value) => {
        const secrets = new Secrets();
        secrets.learn({ name: 'DB_PASS', value });
        const concealed = secrets.conceal(forms(value));
        assert.deepEqual(concealed, forms('__SECRET_DB_PASS__'));
        assert.deepEqual(secrets.conceal(concealed), concealed);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('keep the type of a PIN, and leave longer numbers alone', () => {
    const secrets = knowing({ DOOR_PIN: 4711 });
    const data = [4711, '4711', 'code=4711;', 47110, 'at 0.4711', 'id 147115'];
    const concealed = secrets.conceal(data);
    assert.deepEqual(concealed, [
      '__SECRET_NUMBER_DOOR_PIN__',
      '__SECRET_DOOR_PIN__',
      'code=__SECRET_DOOR_PIN__;',
      ...data.slice(3),
    ]);
    assert.deepEqual(secrets.reveal(concealed), data);
  });

  it('are found where a message has cut them short', () => {
    const secrets = knowing({ API_TOKEN: 'Zq81xWm3Lp09vTr5' });
    assert.equal(
      secrets.concealText('got `a Zq81xWm…` and `…p09vTr5 b`'),
      'got `a __SECRET_API_TOKEN__…` and `…__SECRET_API_TOKEN__ b`',
    );
    assert.equal(secrets.concealText('"Zq81xWm3Lp"... is not JSON'), '"__SECRET_API_TOKEN__"... is not JSON');
  });

  for (const data of [
    { user: 'a', pass: 'madeup' },
    { ssid: 'x', psk: 'madeup' },
    { pin: 'MADEUP08x', key: 'MADEUP22key', apiKey1: 'madeup' },
    { config: { network_key: 'madeup' }, cookies: { sid: 'madeup7' } },
    { headers: { cookie: 'sid=madeup; Path=/', 'x-hub-signature': 'madeup1', auth: 'Bearer madeup' } },
    'password: madeup',
    '<password>madeup</password>',
    '{"accessToken": "madeup"}',
    'mqtt://ann:madeup@broker.test',
    'curl -u ann:madeup --password madeup2 -H "X-Api-Key: madeup3"',
    'https://api.telegram.test/bot123456:madeup/sendMessage',
    `note ${['ghp', 'madeup'.repeat(6)].join('_')}`,
    ['eyJmadeup1234', 'eyJmadeup1234', 'madeup1234'].join('.'),
  ]) {
    it(`are known in ${JSON.stringify(data).slice(0, 60)}`, () =>
      assert.doesNotMatch(JSON.stringify(cleaned(data)), /madeup/i));
  }

  it('are known in code', () => {
    const code = `const apiKey = 'one1'; if (msg.pin === 4711) flow.set("password", "two2"); // token=three3
      msg.url = "https://x.test/?appid=four44"; const pass = env.get('DB_PASS') || 'five5'; msg.password = other;`;
    assert.deepEqual([...new Set(findInCode(code).map(({ value }) => value))].sort(), [
      '4711',
      'five5',
      'four44',
      'one1',
      'three3',
      'two2',
    ]);
  });

  it('are not seen in ordinary data', () => {
    const data = [
      { key: 'temperature', pass: true, pin: 17, token: 3, tokens: 1200, passwordLength: 12, auth: 'failed' },
      { key: 'livingRoom1', pass: 1500, pin: 'GPIO17', bypass: 'open', compass: 'north', code: 4040 },
      { key: '0x00158d0001a2b3c4', id: '9f86d081884c7d659a2feaa0c55ad015', keyboard: 'Xk29dLq81' },
      { key: '123e4567-e89b-12d3-a456-426614174000', pass: 'second', password: '', secret: false },
      { topic: 'home/key/pass', payload: 'Wrong password: try again', url: 'https://x.test/?key=humidity' },
      'Basic settings are saved. Token expired. The key: under the mat',
    ];
    assert.deepEqual(cleaned(data), data);
  });

  it('are all variables but plain settings, and those that are listed', () => {
    const settings = {
      LIMIT: '30',
      MAX: 86400000,
      DRY: 'true',
      WAIT: '5s',
      OUT: 'home/hall/light',
      MODE: 'comfort',
      API: 'https://api.test/v1/now',
      SITE: 'Xk29dLq81',
    };
    const others = {
      WHATEVER: 'swordfish',
      DOOR_CODE: '4711',
      HOOK: 'https://in.test/Zq81xWm3',
      DB: 'pg://ann:tiger@db/main',
    };
    const all = { ...settings, ...others };
    assert.deepEqual(knowing(all, ['site']).concealVariables(all), {
      ...settings,
      WHATEVER: '__SECRET_WHATEVER__',
      DOOR_CODE: '__SECRET_NUMBER_DOOR_CODE__',
      HOOK: 'https://in.test/__SECRET_HOOK__',
      DB: 'pg://ann:__SECRET_DB__@db/main',
    });
    assert.deepEqual(cleaned({ token: 'ticket41' }, ['token']), { token: 'ticket41' });
  });
});
