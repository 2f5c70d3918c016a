import type { Node, NodeAPI } from 'node-red';
import type { HeadlessHost } from '../../../../lib/subjects/flow/runtime/node-pack';
import { lazy } from '../engines';
import type { Keeper, NodeState } from './contract';
import { HeadlessKeeper } from './headless-keeper';
import type { Storage } from './storage';

export type { Keeper, NodeState, Saved } from './contract';

/** Call it once for a node, when its settings have proved right. */
export type KeepState = <Part, Change = never>(state: NodeState<Part, Change>) => Keeper<Change>;

const liveKeeping = lazy<typeof import('./live-keeper')>('./live-keeper', __filename);
const storing = lazy<typeof import('./storage')>('./storage', __filename);

/** For the nodes of one type. */
export function stateKeeping(RED: NodeAPI, host: HeadlessHost | undefined): (node: Node) => KeepState {
  if (host) return (node) => (state) => new HeadlessKeeper(node, state, host.kept());
  let storage: Storage | undefined;
  return (node) => (state) => {
    storage ??= new (storing().Storage)(RED);
    const keeper = new (liveKeeping().LiveKeeper)(node, state, storage.fileOf(node.id));
    // Node-RED also calls a node removed that was only disabled.
    node.on('close', (removed: boolean, done: () => void) => {
      void keeper.close(removed && !storing().isInFlows(RED, node.id)).then(done);
    });
    return keeper;
  };
}
