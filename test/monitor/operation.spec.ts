import assert from 'node:assert/strict';
import path from 'node:path';
import Ajv2020 from 'ajv/dist/2020';
import { describeApi } from '../../monitor/http/openapi';
import { createApp } from '../../monitor/http/routes';
import { shakedown } from '../support/cli';
import { folderWith, parseLines } from '../support/paths';
import { CLOSE, clientOf, connect, OPEN, request, spawnMonitor, useMonitors } from './support';

const operations = () =>
  Object.entries(describeApi().paths).flatMap(([route, methods]) =>
    Object.entries(methods)
      .filter(([key]) => key !== 'parameters')
      .map(([method, operation]) => ({ route, method, operation })),
  );

/** Writes a route of Express with and without each optional part, as OpenAPI would. */
function spellings(route) {
  const optional = /\{(\/[^}]*)\}/.exec(route);
  if (!optional) return [route.replace(/:(\w+)/g, '{$1}')];
  return ['', optional[1]].flatMap((part) => spellings(route.replace(optional[0], part)));
}

describe('operating the monitor', () => {
  const start = useMonitors();

  it('describes exactly the routes that it has', () => {
    const { router } = createApp({ service: { violations: () => [], observe() {} } });
    const served = router.stack.flatMap(({ route }) =>
      [route?.path ?? []]
        .flat()
        .flatMap(spellings)
        .flatMap((one) => Object.keys(route.methods).map((method) => `${method} ${one}`)),
    );
    assert.deepEqual(
      operations()
        .map(({ method, route }) => `${method} ${route}`)
        .sort(),
      served.sort(),
    );
  });

  it('answers each route as described', async () => {
    const { url, get } = await start();
    const { components } = await get('/openapi.json');
    for (const schema of Object.values(components.schemas)) schema.additionalProperties = false;
    const ajv = new Ajv2020({ strict: false }).addSchema({ components }, 'api');
    for (const { route, method, operation } of operations()) {
      const address = url + route.replace('{specification}', 'doors').replace('{session}', 'a');
      const body = operation.requestBody && (route.endsWith('events') ? [OPEN, OPEN] : CLOSE);
      const reply = await request(address, { method, body });
      assert.equal(reply.status, 200, route);
      const schema = operation.responses[200].content['application/json']?.schema;
      if (!schema) continue;
      const validate = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/')));
      assert.ok(validate(reply.body), `${route}: ${ajv.errorsText(validate.errors)}`);
    }
  });

  it('counts for Prometheus, under labels that clients cannot choose', async () => {
    const { url, post } = await start();
    for (const session of ['north', 'south'])
      await post(`/sessions/${session}/check-events`, [OPEN, OPEN, CLOSE]);
    await post('/specifications/east/check-event', OPEN);
    const { text } = await request(`${url}/metrics`);
    for (const line of [
      'shakedown_events_total{specification="doors"} 6',
      'shakedown_violations_total{specification="doors",kind="event"} 2',
      'shakedown_violations_total{specification="doors",kind="deadline"} 0',
      'shakedown_sessions{specification="doors"} 3',
      'shakedown_failed_requests_total{status="404"} 1',
    ]) {
      assert.ok(text.split('\n').includes(line), line);
    }
    assert.doesNotMatch(text, /north|east/);
  });

  it("serves the config file's rules, logs JSON, and stops cleanly", async () => {
    const folder = folderWith({
      'shakedown.config.yaml':
        'rules:\n  - { type: range, event: tank, max: 10 }\nmonitor: { token-file: token, log-format: json }\n',
      token: 's3cret\r\n',
    });
    const monitor = await spawnMonitor(['--config', path.join(folder, 'shakedown.config.yaml')]);
    const headers = { authorization: 'Bearer s3cret' };
    const { post, get } = clientOf(monitor.url, { headers });
    try {
      const { id } = await post('/check-event', { channel: 'tank', data: { payload: 11 } });
      const waiting = get(`/violations?after=${id}&wait=50s`);
      const { closed } = await connect(monitor.url, { headers });
      assert.equal((await monitor.get('/verdict')).status, 401);
      void monitor.kill('SIGTERM');
      assert.deepEqual([(await waiting).status, (await closed).code], [200, 1001]);
    } catch (error) {
      await monitor.kill();
      throw error;
    }
    assert.equal(await monitor.script.exited, 0);
    const codes = parseLines(monitor.script.output).map(({ code }) => code);
    assert.deepEqual(codes, ['listening', 'violation', 'access-refused', 'stopped']);
    assert.doesNotMatch(monitor.script.output, /s3cret/);
  });

  it('says what is missing from the command', async () => {
    // With an empty specification nothing can listen, even if the guard should break.
    const folder = folderWith({ 'doors.rml': '' });
    const [bare, exposed] = await Promise.all([
      shakedown(['monitor'], folder),
      shakedown(['monitor', 'doors.rml', '--host', '0.0.0.0'], folder),
    ]);
    assert.deepEqual([bare.code, exposed.code], [2, 2]);
    assert.match(bare.stderr, /name a specification/);
    assert.match(exposed.stderr, /needs a token/);
  });
});
