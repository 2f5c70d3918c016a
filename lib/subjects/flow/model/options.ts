import type { Source } from '../../../base/input/files';
import type { JsonObject } from '../../../base/input/json';

/** How a flow is to run. Plain JSON, as it is part of the subject's description. */
export interface FlowOptions {
  /** The folder of the `node-red` package to run on. */
  nodeRed: string;
  /** The id or label of the only tab to run. */
  tab?: string;
  /** The id or name of the monitor node whose probes the specification sees. By default it sees every probe. */
  monitor?: string;
  /** Node-RED's `settings.js`, to be run for its context stores and `functionGlobalContext`. */
  settings?: string;
  /** In place of `settings`, for another machine: what `snapshotSettings` took from that file. */
  settingsSnapshot?: string;
  /** Whether each context store outlives a restart. `default` may name another store instead. */
  contextStores?: Record<string, string>;
  /** What `functionGlobalContext` holds, as tagged JSON. */
  globalContext?: JsonObject;
  /** The modules that function nodes may import, and the entries of `functionGlobalContext` that may hold code. */
  allowModules?: string[];
  /** By node type: load it from the user's packages, pass messages through it, or have the scenario answer it. */
  nodes?: Record<string, 'real' | 'pass' | 'script'>;
  /** The declarations of devices, by name. */
  devices?: JsonObject;
  /** The user's own devices and mocks. */
  modules?: Source[];
  /** The folder whose `node_modules` holds real nodes and modules. By default the flow's, then `~/.node-red`. */
  userDir?: string;
  /** For real nodes: by a node's id or name, its credentials. */
  credentials?: JsonObject;
  /** For another machine: the packages that are to run with no choice, each with its version. */
  realPackages?: string[];
}
