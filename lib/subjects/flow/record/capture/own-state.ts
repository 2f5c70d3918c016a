// The state of Shakedown's own nodes. They read it from context as they start, so a scenario sets it before that.
import type { Line } from '../log';
import { snapshot } from './snapshot';
import type { Watched } from '../tab';

/** The keys under which the nodes keep it. */
const KEYS: Record<string, string> = {
  'shakedown-adaptive-test': 'adaptive',
  'shakedown-class-model': 'objects',
};

export const isOwnStateKey = (key: string, { live, config }: Watched): boolean =>
  key === `${KEYS[config.type] ?? 'shakedownGraph'}_${live.id.replace(/\W/g, '_')}`;

/** Nothing for a node whose state cannot be read, such as the windows of a query. */
export function ownStateOf({ live, config, channel, only }: Watched): Line | undefined {
  const suffix = live.id.replace(/\W/g, '_');
  const { following } = live as { following?: { follower: { save(): unknown } } };
  if (config.type === 'shakedown-graph' && following) {
    const flow = { [`shakedownGraph_${suffix}`]: snapshot(following.follower.save()) };
    return { time: 0, channel, control: { context: { flow }, ...only } };
  }
  const key = KEYS[config.type];
  if (key === undefined) return undefined;
  const store = typeof config.store === 'string' && config.store !== '' ? config.store : undefined;
  // Where Node-RED has no store set up, it is in the flow's context. A headless run always has one.
  const stored = (): unknown =>
    live.context().get(key, store) ?? live.context().flow.get(`${key}_${suffix}`, store);
  // The context is up to a second behind the node.
  const { latestState = stored } = live as { latestState?: () => unknown };
  const state = latestState();
  if (state === undefined) return undefined;
  return { time: 0, channel, control: { context: { node: { [key]: snapshot(state) } }, ...only } };
}
