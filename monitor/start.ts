import fs from 'node:fs';
import path from 'node:path';
import { onFile } from '../lib/base/input/files';
import { InputError } from '../lib/base/input/input-error';
import { SteadyClock, type Clock } from '../lib/base/time/steady-clock';
import { partsInHeap } from '../lib/spec/state/footprint';
import { addressOf } from './broker-settings';
import type { BrokerLink } from './mqtt';
import { UnreadReplies } from './http/unread';
import { Access, isLoopback } from './http/access';
import { listen, type Listening } from './http/server';
import { ViolationFeed } from './http/violation-feed';
import { createLog, type Log } from './log';
import { createMetrics } from './http/metrics';
import { Service } from './service';
import { DEFAULTS, type MonitorSettings } from './settings';
import { ServiceState } from './state/service-state';
import { Sessions, type Setup } from './state/sessions';
import { causeOf, isDiskFull } from './storage/files';
import { JOURNAL } from './storage/format';
import { lockFolder } from './storage/lock';
import { recover } from './storage/recover';
import { Store } from './storage/store';

export interface RunningMonitor {
  /** Without a slash at the end. */
  url: string;
  close(): Promise<void>;
}

/** Ids start from the time, so that they go on rising after a restart even when nothing is stored. */
const IDS_PER_MILLISECOND = 1000;

export async function start(settings: MonitorSettings): Promise<RunningMonitor> {
  const { host = DEFAULTS.host, token, port, replies = DEFAULTS.replies } = settings;
  const { maxSessions = DEFAULTS.maxSessions, grace = DEFAULTS.grace, timeField, timeUnit } = settings;
  checkExposure(host, token);
  checkCombinations(settings);
  const address = settings.mqtt && addressOf(settings.mqtt);
  const log = createLog((entry) => settings.onLog?.(entry));
  const warn = (warning: string): void => {
    settings.onWarning?.(warning);
    log('warn', 'specification', warning);
  };
  const setup = setupOf(settings);
  const state = new ServiceState(await Sessions.load(setup, warn));
  const checks =
    settings.schemas &&
    (await import('./schemas.js')).compileSchemas(settings.schemas, settings.specifications, warn);
  const schemas = new Map(setup.specifications.map(({ name }, at) => [name, checks?.[at]]));

  const { clock, store, isResumed, release } = await openState(state, settings, log);
  const eventTime = timeField === undefined ? undefined : { timeField, timeUnit };
  const service = new Service({
    state,
    clock,
    eventTime,
    store,
    schemas,
    maxSessions,
    grace,
    isResumed,
    log,
  });
  let server: Listening | undefined;
  let broker: BrokerLink | undefined;
  const stop = async (): Promise<void> => {
    service.stop();
    await Promise.all([server?.close(), broker?.close()]);
    await release();
  };
  try {
    const unread = new UnreadReplies();
    const feed = new ViolationFeed(service, unread);
    const context = {
      service,
      access: new Access(token),
      feed,
      unread,
      metrics: createMetrics(service),
      replies,
      log,
    };
    server = await listen(context, host, port);
    const { url } = server;
    if (address && settings.mqtt) {
      const { BrokerLink } = await import('./mqtt/index.js');
      broker = new BrokerLink({ service, settings: settings.mqtt, address, data: settings.data, log, warn });
      await broker.start();
    }
    service.resume(isResumed);
    log('info', 'listening', `The monitor is listening on ${url}`, { url, specifications: service.names });
    let stopped: Promise<void> | undefined;
    return {
      url,
      close: () => (stopped ??= stop().then(() => log('info', 'stopped', 'The monitor has stopped'))),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

function checkExposure(host: string, token: string | undefined): void {
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new InputError('the token must be one or more ASCII letters, digits or signs, with no spaces');
  }
  if (token === undefined && !isLoopback(host)) {
    const advice = 'set SHAKEDOWN_TOKEN, or give --token-file or --token';
    throw new InputError(
      `other machines could reach the monitor on "${host}", so it needs a token; ${advice}`,
    );
  }
}

function checkCombinations({ data, fsync, engine, timeField, timeUnit }: MonitorSettings): void {
  if (fsync && data === undefined)
    throw new InputError('--fsync needs --data, the folder to store events in');
  if (timeUnit && timeField === undefined) throw new InputError('--time-unit needs --time-field');
  if (engine === 'prolog' && data !== undefined) {
    throw new InputError(
      'the Prolog engine cannot store its state; leave out --data, or use the fast engine',
    );
  }
}

function setupOf(settings: MonitorSettings): Setup {
  const { engine = DEFAULTS.engine, timeField, maxSize = DEFAULTS.maxSize } = settings;
  if (settings.specifications.length === 0)
    throw new InputError('the monitor needs at least one specification');
  const specifications: Setup['specifications'] = [];
  for (const source of settings.specifications) {
    const { name } = path.parse(source.name);
    if (specifications.some((other) => other.name === name)) {
      const reason = `another specification is called "${name}" too, and routes go by name; rename one`;
      throw new InputError(reason, { file: source.name });
    }
    specifications.push({ name, source });
  }
  return { specifications, engine, timeField, maxSize, memory: partsInHeap() };
}

interface OpenState {
  clock: Clock;
  store?: Store;
  isResumed: boolean;
  release(): Promise<void>;
}

async function openState(state: ServiceState, settings: MonitorSettings, log: Log): Promise<OpenState> {
  const { data: folder, onChange = DEFAULTS.onChange, fsync = false, logBytes } = settings;
  const begin = (): Clock => {
    const clock = new SteadyClock();
    const { time, offset } = state;
    if (time > 0) clock.resume({ time, wall: time + offset, uptime: 0, process: 'an earlier one' });
    [state.time, state.offset] = [clock.now(), clock.offset()];
    state.lastId = Math.max(state.lastId, state.time * IDS_PER_MILLISECOND);
    state.beginShared(state.time);
    return clock;
  };
  if (folder === undefined) {
    return { clock: begin(), isResumed: false, release: () => Promise.resolve() };
  }

  onFile(folder, () => {
    try {
      fs.mkdirSync(folder, { recursive: true });
    } catch (error) {
      // The store says so, and makes the folder when there is room.
      if (!isDiskFull(error)) throw error;
    }
  });
  const unlock = await lockFolder(folder);
  try {
    const isResumed = await recover(state, folder, onChange, log);
    const clock = begin();
    const file = path.join(folder, JOURNAL);
    const store = new Store({ file, snapshot: () => state.snapshot(), fsync, logBytes, log });
    if (isResumed) log('info', 'resumed', `Going on from the state in ${folder}`, { folder });
    return { clock, store, isResumed, release: () => store.close().finally(unlock) };
  } catch (error) {
    unlock();
    if ((error as NodeJS.ErrnoException).code === undefined) throw error;
    throw new InputError(`cannot store data here: ${causeOf(error)}`, { file: folder });
  }
}
