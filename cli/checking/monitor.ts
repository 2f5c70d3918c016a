import { readSource } from '../../lib/base/input/files';
import { readSpecification } from '../../lib/spec/templates';
import { startMonitor, type LogEntry } from '../../monitor';
import { TOKEN_VARIABLE } from '../../app/options/commands/checking';
import { specificationOf, type Flags, type Invocation } from '../shared/invocation';

const LOG_FORMATS = {
  // A message may quote a client's text, which must not forge a line or steer the terminal.
  text: ({ message }: LogEntry): string => message.replace(/\p{Cc}/gu, ' '),
  json: (entry: LogEntry): string => JSON.stringify(entry),
};

export async function execute({ args, options: flags }: Invocation<'monitor'>): Promise<void> {
  const files = args.length > 0 ? args : [specificationOf(undefined, flags)];
  const starting = startMonitor({
    ...flags,
    specifications: files.map((file) => readSpecification(file)),
    token: tokenOf(flags),
    schemas: flags.schemas === undefined ? undefined : readSource(flags.schemas),
    onLog: (entry) => console.error(LOG_FORMATS[flags.logFormat](entry)),
  });
  // Listening before the address is printed, as a supervisor may signal as soon as it sees it.
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, resolve);
  });
  const monitor = await starting;
  await signalled;
  await monitor.close();
}

function tokenOf({ token, tokenFile }: Flags<'monitor'>): string | undefined {
  if (token !== undefined) return token;
  if (tokenFile !== undefined) return readSource(tokenFile).text.trim();
  return process.env[TOKEN_VARIABLE] || undefined;
}
