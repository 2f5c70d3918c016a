// Settings that matter only to certain messages: one that comes during a wait, has a second topic or asks for a delay.
import { parseDuration } from '../../../base/time/duration';
import type { FlowNode } from '../model/flow-node';
import { textIn } from '../model/flow-map';
import { looselyEqual } from './javascript';
import type { Visit, WatchMaker } from './node-watch';
import { primitive } from './term';

interface Mode {
  isUnused(node: FlowNode, visit: Visit): boolean;
  distance?(node: FlowNode, visit: Visit): number;
}

const lacks = (property: string): Mode => ({ isUnused: (_, { msg }) => !(property in msg) });

const oneTopic = (setting: string): Mode => ({
  isUnused: (node, visit) => {
    const topic = primitive(visit.read(textIn(node[setting]) || 'topic', 'msg'));
    // The nodes keep topics as the keys of a plain object.
    const isPlain = !(String(topic) in Object.prototype);
    return visit.history.topics.add(topic).size === 1 && isPlain && !('reset' in visit.msg);
  },
});

const extending: Mode = {
  // A message of the same instant may still be in the node's queue.
  isUnused: (_, { node, time, history }) =>
    history.lastTime !== time && Object.keys((node as unknown as { topics: object }).topics).length === 0,
  distance: (node, { time, history: { lastTime = -Infinity } }) => {
    const wait = parseDuration(`${textIn(node.duration)}${textIn(node.units) || 'ms'}`) ?? 0;
    return Math.max(0, time - lastTime - wait) + 1;
  },
};

const resetting: Mode = {
  isUnused: (node, { msg }) => !looselyEqual(String(primitive(msg.payload)), node.reset),
};

/** By the node's type and the setting. */
const MODES = new Map<string, Mode>([
  ['trigger extend', extending],
  ['trigger bytopic', oneTopic('topic')],
  ['trigger overrideDelay', lacks('delay')],
  ['trigger reset', resetting],
  ['delay allowrate', lacks('rate')],
  ['rbe septopics', oneTopic('topi')],
]);

export const watchModes: WatchMaker = (node, mutants) => {
  const modes = mutants.flatMap(({ id, path }) => {
    const mode = MODES.get(`${node.type} ${path.join()}`);
    return mode ? { id, mode } : [];
  });
  return {
    judged: modes.map(({ id }) => id),
    received(visit) {
      for (const { id, mode } of modes) {
        visit.tallies.of(id)?.judge(
          () => mode.isUnused(node, visit),
          () => mode.distance?.(node, visit) ?? Infinity,
        );
      }
    },
  };
};
