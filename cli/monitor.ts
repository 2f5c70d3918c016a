import { Option, type Command } from 'commander';
import { readSource } from '../lib/base/input/files';
import { ENGINES } from '../lib/spec/engines';
import { TIME_UNITS } from '../lib/spec/event-time';
import { readSpecification } from '../lib/spec/templates';
import { startMonitor, type LogEntry, type MonitorSettings } from '../monitor';
import { REPLY_STYLES } from '../monitor/http/replies';
import { DEFAULTS, ON_CHANGE } from '../monitor/settings';
import { duration, wholeNumber } from './arguments';
import { fromOwnSectionOnly, specificationFile } from './config';

const DEFAULT_PORT = 8080;
const TOKEN_VARIABLE = 'SHAKEDOWN_TOKEN';

interface MonitorFlags extends Omit<MonitorSettings, 'specifications' | 'schemas'> {
  schemas?: string;
  tokenFile?: string;
  logFormat: keyof typeof LOG_FORMATS;
}

const LOG_FORMATS = {
  // A message may quote a client's text, which must not forge a line or steer the terminal.
  text: ({ message }: LogEntry): string => message.replace(/\p{Cc}/gu, ' '),
  json: (entry: LogEntry): string => JSON.stringify(entry),
};

export function addMonitorCommand(program: Command): void {
  const choice = (flags: string, help: string, choices: readonly string[], fallback: string): Option =>
    new Option(flags, help).choices(choices).default(fallback);
  program
    .command('monitor')
    .description('check events over HTTP as they happen')
    .argument(
      '[spec...]',
      "specifications or rules files; the first answers on the short routes (default: the config file's)",
    )
    .option('--port <number>', 'the port; 0 picks a free one', wholeNumber(0, 65_535), DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on; any but loopback needs a token', DEFAULTS.host)
    .option('--token <text>', `what clients must send; ${TOKEN_VARIABLE} keeps it out of the process list`)
    .option('--token-file <file>', 'a file that holds the token')
    .option('--data <folder>', 'keep the state there, across restarts and crashes')
    .option('--fsync', 'answer only once the disk has the event, so that it survives a power cut')
    .addOption(
      choice(
        '--on-change <action>',
        'when the data was stored under another specification',
        ON_CHANGE,
        DEFAULTS.onChange,
      ),
    )
    .addOption(
      new Option('--grace <duration>', 'how long probes have after an outage to deliver what they buffered')
        .argParser(duration)
        .default(DEFAULTS.grace, `${DEFAULTS.grace / 1000}s`),
    )
    .addOption(
      fromOwnSectionOnly(
        new Option('--time-field <name>', 'take the time from this property of events, not the wall clock'),
      ),
    )
    .addOption(
      fromOwnSectionOnly(
        new Option('--time-unit <unit>', 'what a numeric time counts (default: ms)').choices(
          Object.keys(TIME_UNITS),
        ),
      ),
    )
    .option('--schemas <file>', 'a JSON Schema for each event type, in YAML or JSON')
    .addOption(choice('--engine <name>', 'what judges events', ENGINES, DEFAULTS.engine))
    .addOption(choice('--replies <style>', 'how the WebSocket answers', REPLY_STYLES, DEFAULTS.replies))
    .option('--max-sessions <number>', 'for each specification', wholeNumber(0), DEFAULTS.maxSessions)
    .option('--max-size <number>', "the most parts in a session's state", wholeNumber(1), DEFAULTS.maxSize)
    .addOption(
      choice('--log-format <format>', 'of the log on standard error', Object.keys(LOG_FORMATS), 'text'),
    )
    .action(serve);
}

async function serve(typed: string[], flags: MonitorFlags, command: Command): Promise<void> {
  const files = typed.length > 0 ? typed : [specificationFile(undefined, command)];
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

function tokenOf({ token, tokenFile }: MonitorFlags): string | undefined {
  if (token !== undefined) return token;
  if (tokenFile !== undefined) return readSource(tokenFile).text.trim();
  return process.env[TOKEN_VARIABLE] || undefined;
}
