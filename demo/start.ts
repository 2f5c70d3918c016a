import path from 'node:path';
import RED from 'node-red';
import { readSource } from '../lib/base/input/files';
import { InputError } from '../lib/base/input/input-error';
import { startMonitor } from '../monitor';
import { startBroker } from './broker';
import { showCampaign } from './campaign';
import { BROKER_PORT_VARIABLE, greenhouseTab, MONITOR_URL_VARIABLE, prepareFlows, ROOT } from './flows';
import { listen, startNodeRed } from './node-red';
import { showScan } from './scan';

const DEFAULT_PORT = 1880;
const MAX_PORT = 65_535;

function portOf(text = ''): number {
  if (text.trim() === '') return DEFAULT_PORT;
  if (/^\d+$/.test(text.trim()) && Number(text) <= MAX_PORT) return Number(text);
  throw new InputError(`PORT must be a number up to ${MAX_PORT}, not "${text}".`);
}

async function main(): Promise<void> {
  const { server, url } = await listen(portOf(process.env.PORT));
  const flows = prepareFlows(path.resolve(process.env.SHAKEDOWN_DEMO_DIR || path.join(ROOT, '.demo')));
  if (flows.edited)
    console.error(`Keeping your edits. To start again from the examples, delete ${flows.file}`);

  const specification = readSource(path.join(ROOT, 'examples', 'diamh', 'diamh.rml'));
  const monitor = await startMonitor({ specifications: [specification], port: 0 });
  process.env[MONITOR_URL_VARIABLE] = monitor.url;
  process.env[BROKER_PORT_VARIABLE] = String(await startBroker());
  await startNodeRed(server, flows.file);

  let stopping: Promise<never> | undefined;
  const stop = async (): Promise<never> => {
    // The flows first: they end the campaign's processes, and their probes still need the monitor.
    await RED.stop();
    await monitor.close();
    process.exit(0);
  };
  // `on`, because npm passes Ctrl-C on after the terminal has already delivered it.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void (stopping ??= stop()));

  console.error(`Node-RED is running at ${url}/`);
  await showScan(url, greenhouseTab());
  if (stopping) return;
  const report = await showCampaign();
  if (stopping) return;
  console.log(`\nEditor:  ${url}/`);
  if (report) console.log(`Report:  ${url}${report}`);
  console.log(
    `Monitor: ${monitor.url}\n\nIn the editor, the flask in the sidebar shows the bugs on the canvas. Press Ctrl-C to stop.`,
  );
}

main().catch((error: unknown) => {
  console.error(error instanceof InputError ? error.message : error);
  process.exit(2);
});
