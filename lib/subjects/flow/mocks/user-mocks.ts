// Mocks that users write, as the kinds that our own families are made of.
import type { Source } from '../../../base/input/files';
import { InputError } from '../../../base/input/input-error';
import { record, shapeCheck } from '../../../base/input/schema';
import { evaluateModule } from '../devices/modules';
import type { FlowNode } from '../model/flow-node';
import { LOGIC_NODE_FILES } from '../runtime/core-nodes';
import { actAsKind, familyMock, type Mocked } from './families/behaviour';
import { visibleMessage, type Mock } from './mock';
import type { MockType } from './mock-type';

const checkMock = shapeCheck<MockType>({
  ...record(
    {
      nodeTypes: { type: 'array', items: { type: 'string' }, minItems: 1 },
      direction: { enum: ['source', 'sink', 'request', 'widget', 'logic', 'config'] },
      couples: { enum: ['nodes', 'nothing'] },
    },
    { trace: {}, send: {}, acknowledge: {}, fail: {}, timeout: {} },
  ),
  additionalProperties: false,
});

/** One run's copy of each module, or of each module and node. */
class Copies extends Map<string, unknown[]> {}

/** Our mocks register several types at once, so the nodes that a user's takes over run under another type. */
const ownType = (type: string): string => `${type} (mocked)`;

/** The modules' mocks for the types that a flow has, except for the types in `chosen`. */
export function userMocks(modules: readonly Source[] = [], flow: FlowNode[], chosen: object = {}): Mock[] {
  const free = new Set(flow.map(({ type }) => type).filter((type) => !Object.hasOwn(chosen, type)));
  return modules.flatMap((source) =>
    evaluateModule(source).mocks.flatMap((given, index) => {
      const mock = checkMock(given, () => ({ file: source.name }));
      const real = mock.nodeTypes.find(
        (type) => LOGIC_NODE_FILES.has(type) || /^(tab$|group$|subflow|shakedown-)/.test(type),
      );
      if (real)
        throw new InputError(`"${real}" always runs for real, so it takes no mock`, { file: source.name });
      const types = mock.nodeTypes.filter((type) => free.delete(type));
      return types.length > 0 ? mockOf(mock, types, source, index) : [];
    }),
  );
}

function mockOf({ direction, couples }: MockType, types: string[], source: Source, index: number): Mock {
  const setUp = (mocked: Mocked): void => {
    const { run, node } = mocked;
    const key = JSON.stringify([source.name, couples === 'nothing' && node.id]);
    const mocks = run.shared(Copies).get(key) ?? evaluateModule(source).mocks;
    run.shared(Copies).set(key, mocks);
    if (couples === 'nodes') run.footprint.entangle();
    mocked.kind = { trace: (_config, msg) => visibleMessage(msg), ...(mocks[index] as MockType) };
    mocked.config = { ...mocked.config, type: types.find((type) => ownType(type) === node.type) as string };
    actAsKind(mocked);
  };
  const kinds = Object.fromEntries(types.map((type) => [ownType(type), { direction }]));
  const renamed = familyMock({ replacement: source.name, kinds }, setUp);
  return {
    ...renamed,
    types,
    sources: direction === 'source' ? types : [],
    prepare: (flow) =>
      flow.map((node) => (types.includes(node.type) ? { ...node, type: ownType(node.type) } : node)),
    register: (host) => renamed.register(host),
  };
}
