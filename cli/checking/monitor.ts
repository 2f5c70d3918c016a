import { readSource } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { readSpecification } from '../../lib/spec/templates';
import { startMonitor, type LogEntry, type MonitorSettings } from '../../monitor';
import { PASSWORD_VARIABLE, TOKEN_VARIABLE } from '../../app/options/commands/checking';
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
    mqtt: mqttOf(flags),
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

function mqttOf(flags: Flags<'monitor'>): MonitorSettings['mqtt'] {
  const textOf = (file?: string): string | undefined => (file === undefined ? file : readSource(file).text);
  const settings = {
    topics: flags.mqttTopic?.length ? flags.mqttTopic : undefined,
    publish: flags.mqttPublish,
    user: flags.mqttUser,
    password: textOf(flags.mqttPasswordFile)?.replace(/[\r\n]+$/, ''),
    ca: textOf(flags.mqttCa),
    cert: textOf(flags.mqttCert),
    key: textOf(flags.mqttKey),
    clientId: flags.mqttClientId,
  };
  const password = settings.password ?? (process.env[PASSWORD_VARIABLE] || undefined);
  if (flags.mqtt !== undefined) return { ...settings, password, url: flags.mqtt };
  if (Object.values(settings).every((value) => value === undefined)) return undefined;
  throw new InputError("the options for MQTT need --mqtt, with the broker's URL");
}

function tokenOf({ token, tokenFile }: Flags<'monitor'>): string | undefined {
  if (token !== undefined) return token;
  if (tokenFile !== undefined) return readSource(tokenFile).text.trim();
  return process.env[TOKEN_VARIABLE] || undefined;
}
