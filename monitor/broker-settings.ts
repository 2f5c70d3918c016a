import { unescape } from 'node:querystring';
import type { IClientOptions } from 'mqtt';
import { InputError } from '../lib/base/input/input-error';

export interface MqttSettings {
  /** It may hold a user name and a password. */
  url: string;
  /** In place of the topics that the specifications name. */
  topics?: string[];
  /** The topic for violations. */
  publish?: string;
  user?: string;
  password?: string;
  /** PEM texts. */
  ca?: string;
  cert?: string;
  key?: string;
  clientId?: string;
}

export interface BrokerAddress {
  /** Without credentials, so that it may be logged. */
  url: string;
  options: Pick<IClientOptions, 'username' | 'password' | 'ca' | 'cert' | 'key'>;
}

const FILTER = /^(([^+#/]*|\+)\/)*([^+#/]*|[+#])$/;

/** Throws if the settings are wrong. No message quotes the URL, as it may hold a password. */
export function addressOf(settings: MqttSettings): BrokerAddress {
  const { topics = [], publish, user, password, ca, cert, key } = settings;
  const url = URL.canParse(settings.url) ? new URL(settings.url) : undefined;
  if (!url?.hostname || !/^(mqtt|ws)s?:$/.test(url.protocol)) {
    const advice = 'write it like mqtt://127.0.0.1:1883, with mqtt, mqtts, ws or wss';
    throw new InputError(`--mqtt is not the URL of a broker; ${advice}`);
  }
  if ((ca ?? cert ?? key) !== undefined && !/^(mqtts|wss):$/.test(url.protocol))
    throw new InputError('certificates need TLS; begin the URL in --mqtt with mqtts:// or wss://');
  if ((cert === undefined) !== (key === undefined))
    throw new InputError('--mqtt-cert and --mqtt-key go together; give both or neither');
  const wrong = topics.find((topic) => topic === '' || !FILTER.test(topic));
  if (wrong !== undefined)
    throw new InputError(
      `"${wrong}" is not a topic filter: + stands for one level, and # for all the last ones`,
    );
  if (publish !== undefined && !/^[^+#]+$/.test(publish))
    throw new InputError(`MQTT cannot publish to "${publish}"; wildcards are for subscribing`);

  const username = user ?? (unescape(url.username) || undefined);
  const options = { username, password: password ?? (unescape(url.password) || undefined), ca, cert, key };
  if (options.password !== undefined && username === undefined)
    throw new InputError("the broker's password needs a user name; give --mqtt-user");
  return { url: `${url.protocol}//${url.host}${url.pathname}`, options };
}
