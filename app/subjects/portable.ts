// Takes one machine's paths out of a subject's description, and puts another's in. Only a flow's has any.
import type { FlowOptions } from '../../lib/subjects/flow/model/options';
import { snapshotSettings } from '../../lib/subjects/flow/runtime/user-settings';
import { isJsonObject, type JsonObject } from '../../lib/base/input/json';
import type { SubjectDescription } from '../../lib/kernel/subject';
import { describeFlow } from '.';

type Flow = SubjectDescription<FlowOptions>;

/** Where a worker has what flows run on. */
export interface Machine {
  /** A folder from which Node-RED is found. */
  nodeRed?: string;
  /** The folder whose `node_modules` holds real nodes and modules. */
  userDir?: string;
}

export function withoutPaths(subject: SubjectDescription, found: JsonObject = {}): SubjectDescription {
  return mapFlows(subject, ({ options: { settings, ...options }, ...flow }) => ({
    ...flow,
    options: {
      ...options,
      ...found,
      nodeRed: '',
      userDir: undefined,
      settingsSnapshot: settings === undefined ? undefined : snapshotSettings(settings),
    },
  }));
}

export function withPaths(subject: SubjectDescription, { nodeRed, userDir }: Machine): SubjectDescription {
  return mapFlows(subject, ({ source, options }) =>
    describeFlow(source, { ...options, userDir: userDir ?? '.', nodeRed, nodeRedNear: userDir }),
  );
}

/** Finds a flow at any depth, as another subject may have one among its options. */
function mapFlows(subject: SubjectDescription, change: (flow: Flow) => Flow): SubjectDescription {
  const isFlow = (value: unknown): value is Flow =>
    isJsonObject(value) && value.kind === 'flow' && isJsonObject(value.source) && isJsonObject(value.options);
  return JSON.parse(JSON.stringify(subject), (_, value: unknown) =>
    isFlow(value) ? change(value) : value,
  ) as SubjectDescription;
}
