import type { Command } from 'commander';
import { readSource } from '../lib/input/files';
import { startMonitor } from '../monitor';
import { wholeNumber } from './arguments';

const DEFAULT_PORT = 8080;

export function addMonitorCommand(program: Command): void {
  program
    .command('monitor')
    .description('check events over HTTP as they happen')
    .argument('<spec...>', 'the specifications, in RML; the first answers on the short routes')
    .option(
      '--port <number>',
      'the port on 127.0.0.1; 0 picks a free one',
      wholeNumber(0, 65_535),
      DEFAULT_PORT,
    )
    .action(serve);
}

async function serve(files: string[], { port }: { port: number }): Promise<void> {
  const specifications = files.map((file) => readSource(file));
  const monitor = await startMonitor({
    specifications,
    port,
    onWarning: (warning) => console.error(warning),
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void monitor.close());
  console.error(`The monitor is listening on ${monitor.url}`);
}
