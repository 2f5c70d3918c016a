import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import path from 'node:path';
import { flowOf, node } from '../support/flows';
import { startLiveRed } from '../support/live-red';
import { folderWith, parseLines, ROOT } from '../support/paths';
import { until } from '../support/processes';
import { deskOf, RECORDING_TAB } from '../support/recording';
import { serveModbus } from '../support/services/fakes';
import { servicePackages } from '../support/services/packages';

const WRITE_REGISTER = 6;

describe('a recording of real Modbus nodes', () => {
  let red;
  after(() => red?.script.stop());

  it('replays as it ran, though the mock reads back and polls', async function () {
    this.timeout(600_000);
    const packages = servicePackages();
    const asked = [];
    const port = await serveModbus(createRequire(path.join(packages, 'package.json')), ({ fc }) =>
      asked.push(fc),
    );
    const register = {
      server: 'plc',
      dataType: 'HoldingRegister',
      unitid: '1',
      adr: '3',
      quantity: '1',
      showErrors: true,
    };
    const flow = flowOf(
      {
        id: 'plc',
        type: 'modbus-client',
        clienttype: 'tcp',
        tcpHost: '127.0.0.1',
        tcpPort: `${port}`,
        tcpType: 'DEFAULT',
        unit_id: '1',
        clientTimeout: '60000',
        bufferCommands: true,
        parallelUnitIdsAllowed: true,
      },
      node('in', 'link in', { links: ['out'] }, ['write']),
      node('write', 'modbus-write', { ...register, keepMsgProperties: true }, ['read'], []),
      node('read', 'modbus-getter', register, ['value'], []),
      node('poll', 'modbus-read', { ...register, rate: '400', rateUnit: 'ms' }, ['polled'], []),
      node('value', 'debug', { active: true }),
      node('polled', 'debug', { active: true }),
      RECORDING_TAB,
    );
    const reportFile = path.join(folderWith(), 'report.json');
    const nodesDir = [ROOT, path.join(packages, 'node_modules/node-red-contrib-modbus')];
    red = await startLiveRed({ 'flows.json': flow }, { REPORT_FILE: reportFile }, { nodesDir });
    const desk = deskOf(red, reportFile);
    await until(() => asked.length > 1);
    const report = await desk.record(async () => {
      await desk.send({ payload: 7 });
      // After the write come the getter's read and two polls, of which the first has then been answered.
      await until(() => asked.includes(WRITE_REGISTER) && asked.length > asked.indexOf(WRITE_REGISTER) + 3);
    });
    assert.equal(report.reproduces, true, report.text);
    const trace = parseLines(red.read(report.trace));
    const payloads = (name) =>
      trace.filter(({ channel }) => channel === name).map(({ data }) => data.payload);
    assert.deepEqual(payloads('value'), [[7]]);
    assert.deepEqual(payloads('polled').at(-1), [7]);
  });
});
