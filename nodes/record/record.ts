import type { NodeAPI, NodeStatus } from 'node-red';
import type { Recorder, RecordOptions } from '../../lib/subjects/flow/record/recorder';
import type { RecordingReport } from '../../lib/subjects/flow/record/report';
import { InputError } from '../../lib/base/input/input-error';
import { buttonRoute } from '../shared/admin';
import { defineNode, type Message, type NodeParts } from '../../app/node-logic/shared/define-node';
import { tabOf } from '../shared/tab';
import { byteLimit, eventLimit, MAX_EVENTS, MAX_MEGABYTES, TIME_LIMIT } from './limits';
import { readDuration } from '../../lib/base/time/duration';

const TYPE = 'shakedown-record';
const DEFAULTS = {
  tab: '',
  folder: '',
  file: '',
  notSecret: '',
  maxEvents: 10_000 as number | string,
  maxMegabytes: 5 as number | string,
  maxTime: '1h',
};

type RecordSettings = typeof DEFAULTS;

const recordings = (): Promise<typeof import('../../app/jobs/record')> => import('../../app/jobs/record.js');

export default function register(RED: NodeAPI): void {
  defineNode(RED, undefined, { type: TYPE, defaults: DEFAULTS, build: (parts) => build(RED, parts) });
  buttonRoute(RED, TYPE, 'toggle');
}

function build(RED: NodeAPI, { node, settings, show, onInput }: NodeParts<RecordSettings>): void {
  const limits = limitsOf(settings);
  let recorder: Promise<Recorder> | undefined;
  let closed = false;

  const onProgress = (count: number): void =>
    show(() => ({ fill: 'red', shape: 'dot', text: RED._('status.recording', { count }) }));

  const record = async (msg: Message): Promise<RecordingReport> => {
    const options: RecordOptions = {
      tab: settings.tab || tabOf(node),
      folder: settings.folder.trim(),
      name: String(msg.recording ?? settings.file).trim(),
      limits,
      notSecret: settings.notSecret.match(/[^\s,;]+/g) ?? [],
      onProgress,
    };
    recorder = recordings().then(({ startRecording }) => startRecording(RED, options));
    const saved = await recorder.then((started) => started.saved).finally(() => (recorder = undefined));
    show(() => ({ fill: 'blue', shape: 'ring', text: RED._('status.checking') }));
    return (await recordings()).reviewRecording(saved);
  };

  /** Whoever started the recording hears of its failure. */
  const stop = (): Promise<unknown> =>
    Promise.resolve(recorder)
      .then((started) => (started?.stop(), started?.saved))
      .catch(() => undefined);

  onInput(async (msg, send) => {
    if (!wantsRecording(msg.payload, recorder !== undefined)) return void (await stop());
    if (recorder || closed) return;
    try {
      const report = await record(msg);
      if (!recorder) show(() => verdictStatus(RED, report));
      // A warning reaches the debug sidebar with no wire, and even after a deploy. It shows one line of each.
      for (const line of report.text.split('\n')) node.warn(line);
      if (!closed) send(Object.assign(msg, { payload: report }));
    } catch (error) {
      show(() => ({ fill: 'red', shape: 'ring', text: RED._('status.failed') }));
      throw error;
    }
  });

  node.on('close', (done: () => void) => {
    closed = true;
    void stop().then(() => done());
  });
}

function limitsOf({ maxEvents, maxMegabytes, maxTime }: RecordSettings): RecordOptions['limits'] {
  const refuse = (typed: string | number, wanted: string): never => {
    throw new InputError(`the limit "${typed}" is not ${wanted}`);
  };
  return {
    events: eventLimit(maxEvents) ?? refuse(maxEvents, `a number of events from 1 to ${MAX_EVENTS}`),
    bytes: byteLimit(maxMegabytes) ?? refuse(maxMegabytes, `a number of megabytes up to ${MAX_MEGABYTES}`),
    milliseconds: readDuration(maxTime, 'the limit', TIME_LIMIT),
  };
}

function wantsRecording(payload: unknown, isRecording: boolean): boolean {
  const word = typeof payload === 'object' ? '' : String(payload).trim().toLowerCase();
  if (['start', 'on', 'true'].includes(word)) return true;
  return ['stop', 'off', 'false'].includes(word) ? false : !isRecording;
}

function verdictStatus(RED: NodeAPI, { reproduces, warnings }: RecordingReport): NodeStatus {
  if (!reproduces) return { fill: 'yellow', shape: 'ring', text: RED._('status.differs') };
  return warnings.length > 0
    ? { fill: 'yellow', shape: 'dot', text: RED._('status.notes') }
    : { fill: 'green', shape: 'dot', text: RED._('status.reproduces') };
}
