import type { NodeAPI } from 'node-red';
import { formatDuration, readDuration } from '../../../lib/base/time/duration';
import { toTagged } from '../../../lib/base/events/tagged';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import { InputError, messageOf } from '../../../lib/base/input/input-error';
import { inOrder } from '../../../lib/probe/in-order';
import type { Refusal } from '../../../lib/probe/link';
import { headingOf } from '../../../lib/base/events/heading';
import type { LiveNode } from '../../../lib/subjects/flow/runtime/internals';
import type { MonitorNode } from '../monitor/contract';
import { defineNode, type Message, type NodeParts } from '../shared/define-node';
import { eventReader } from './event-reader';
import { DEFAULTS, passesUnchecked, TIME_LIMIT, type ProbeSettings } from './settings';
import { tapNodes, type Origin } from './taps';

type Parts = NodeParts<ProbeSettings>;

/** Reports a message, and calls `pass` if and when it may go on. Rejects if the message could not be checked. */
type Observer = (msg: Message, pass: () => void, origin?: Origin) => Promise<void>;

/** In an object, so that a turn can end before its verdict has come. */
type Posted = { verdict: Promise<Refusal | undefined> };

/** How a live probe shows what becomes of its events. */
export interface ProbeDisplay {
  refresh(): void;
  count(kind: 'passed' | 'unchecked'): void;
  violation(refusal: Refusal): void;
  dropped(cause: unknown, topic: unknown): void;
}

type OpenDisplay = (parts: Parts, label: string, monitor: MonitorNode | null) => ProbeDisplay;

export function defineProbe(RED: NodeAPI, host?: HeadlessHost, openDisplay?: OpenDisplay): void {
  defineNode(RED, host, {
    type: 'shakedown-probe',
    defaults: DEFAULTS,
    transparent: passesUnchecked,
    build(parts) {
      const { node, settings } = parts;
      const monitor = RED.nodes.getNode(settings.monitor) as MonitorNode | null;
      if (settings.watch === 'tab') return watchTab(parts, monitor, host, openDisplay);
      host?.useProbes(monitor ?? undefined);
      // Tapping starts first, so that a probe with wrong settings still guards what it should.
      let observe: Observer = async (_, pass) => (passesUnchecked(settings) ? pass() : undefined);
      if (settings.watch !== 'input') {
        tapNodes(RED, node, settings, async (msg, origin) => {
          let passed = false;
          const pass = (): void => {
            passed = true;
            node.send(msg);
          };
          await observe(msg, pass, origin).catch((error: unknown) => node.error(messageOf(error), msg));
          return passed;
        });
      }
      observe = observer(RED, parts, monitor, host, openDisplay);
      parts.onInput((msg, send) => observe(msg, () => send(msg)));
    },
  });
}

interface Attached {
  display?: ProbeDisplay;
  /** Counts a verdict when it comes, and sends it if it is a violation. */
  follow(verdict: Posted['verdict'], topic: unknown): void;
}

function requireLink(monitor: MonitorNode | null, host?: HeadlessHost): void {
  // Headless, the specification may come from the command line instead.
  if (!monitor?.link && !host)
    throw new InputError(monitor ? "this probe's monitor has wrong settings" : 'choose a monitor');
}

function attach(parts: Parts, monitor: MonitorNode | null, openDisplay?: OpenDisplay): Attached {
  const { node, settings } = parts;
  const { link, probes } = monitor ?? {};
  const label =
    node.name || (settings.watch !== 'tab' && settings.eventType === 'str' && settings.event) || 'probe';
  const display = openDisplay?.(parts, label, monitor);

  const detach = probes?.attach(node.id, {
    isWired: () => Boolean((node as { wires?: string[][] }).wires?.[1]?.length),
    refresh: () => display?.refresh(),
    report(violation, topic) {
      display?.violation(violation);
      // A copy, as the monitor goes on using the events of its history.
      node.send([null, { topic: topic as string, payload: toTagged(violation) }]);
    },
  });
  node.on('close', () => detach?.());
  link?.listen((violation) => probes?.missed(violation));

  // It sees only the topic, so that a long wait for the monitor keeps no message alive.
  const follow = (verdict: Posted['verdict'], topic: unknown): void =>
    void verdict.then(
      (refusal) => (refusal ? probes?.refused(node.id, refusal, topic) : display?.count('passed')),
      (error: unknown) => display?.dropped(error, topic),
    );

  return { display, follow };
}

/** The monitor sees the inputs and outputs of the probe's tab, and its violations come out of the probe. */
function watchTab(
  parts: Parts,
  monitor: MonitorNode | null,
  host?: HeadlessHost,
  openDisplay?: OpenDisplay,
): void {
  const { node } = parts;
  requireLink(monitor, host);
  if ((node as LiveNode)._alias) throw new InputError('a probe in a subflow cannot watch a tab');
  if (!monitor?.watchTab && !host)
    throw new InputError(
      "to watch a tab, type the rules into the probe's monitor: they say which messages count",
    );
  const { display, follow } = attach(parts, monitor, openDisplay);
  monitor?.watchTab?.({
    id: node.id,
    tab: node.z,
    post({ event, views }) {
      monitor.probes?.posted(node.id, event);
      follow(Promise.resolve(monitor.link?.check(event, node.id, views)), headingOf(event).topic);
    },
    dropped: (cause) => display?.dropped(cause, undefined),
    onClose: (listener) => node.on('close', () => listener()),
  });
}

function observer(
  RED: NodeAPI,
  parts: Parts,
  monitor: MonitorNode | null,
  host?: HeadlessHost,
  openDisplay?: OpenDisplay,
): Observer {
  const { node, settings } = parts;
  const { link, probes, turns = inOrder() } = monitor ?? {};
  requireLink(monitor, host);
  if (host && settings.block && !monitor?.specification)
    node.warn('it blocks nothing here, as its monitor has no specification typed into it');
  const eventOf = eventReader(RED, node, settings);
  const timeLimit = settings.block
    ? readDuration(String(settings.timeLimit).trim() || DEFAULTS.timeLimit, 'the time limit', TIME_LIMIT)
    : Infinity;
  const { display, follow } = attach(parts, monitor, openDisplay);

  const post = async (msg: Message, origin?: Origin): Promise<Posted> => {
    try {
      const event = await eventOf(msg, origin);
      host?.probe(event, monitor ?? undefined);
      probes?.posted(node.id, event);
      const verdict = Promise.resolve(link?.check(event, node.id));
      follow(verdict, msg.topic);
      if (link?.backlog !== undefined) display?.refresh();
      return { verdict };
    } catch (error) {
      display?.count('unchecked');
      throw error;
    }
  };

  // The message waits for its event to be read, as later nodes may change it, but not for the verdict.
  if (!settings.block)
    return async (msg, pass, origin) => void (await turns(() => post(msg, origin).finally(pass)));

  const releases = inOrder();
  return (msg, pass, origin) => {
    const verdict = turns(() => post(msg, origin)).then((posted) => posted.verdict);
    const answer = host ? verdict : within(timeLimit, verdict);
    // It may fail before its turn to be released, which is where the failure is handled.
    answer.catch(() => undefined);
    return releases(async () => {
      try {
        if (!(await answer)) pass();
      } catch (error) {
        if (passesUnchecked(settings)) pass();
        const fate = passesUnchecked(settings) ? 'passed on' : 'blocked';
        throw new Error(`a message was ${fate} with no verdict: ${messageOf(error)}`, { cause: error });
      }
    });
  };
}

function within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = (): void =>
      reject(new Error(`the monitor did not answer in ${formatDuration(milliseconds)}`));
    const timer = setTimeout(late, milliseconds).unref();
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
