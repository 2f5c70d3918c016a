import { entityIdOf } from '../../../model/entity-ids';
import type { FlowNode } from '../../../model/flow-node';
import type { Mock, MockHost, MockRun } from '../../mock';
import { familyMock, type Mocked } from '../behaviour';
import { fieldsOf } from '../../fields';
import { valueOf } from './server/companion';
import type { HomeConnection } from './connection';
import { eventControl, statesControl } from './controls';
import { Home } from './server/home';
import { homeAssistant } from './kinds';
import { loadPackage } from './package';
import { explainMissingStates, Session, type InputHandler } from './session';
import { currentSettings } from './settings';

/** An export often leaves its server behind. This one has a type of its own, as "server" may be taken. */
const SPARE_SERVER = { id: 'shakedown-spare-server', type: 'shakedown-home-assistant' };
const family = {
  ...homeAssistant,
  kinds: { ...homeAssistant.kinds, [SPARE_SERVER.type]: { direction: 'config' as const } },
};

/** Whether the flow that was prepared last has a Status node. A worker runs one at a time. */
let isStatusHeard = true;
const sessions = new WeakMap<MockRun, Session>();

function sessionOf(run: MockRun): Session {
  return sessions.get(run) ?? (sessions.set(run, new Session(run.shared(Home))).get(run) as Session);
}

function withServers(flow: FlowNode[], types: readonly string[]): FlowNode[] {
  const servers = types.includes('server') ? flow.filter(({ type, d }) => type === 'server' && !d) : [];
  const lacksServer = ({ type, server, entityConfig }: FlowNode): boolean =>
    types.includes(type) &&
    !/^(server|ha-device-config)$/.test(type) &&
    !entityConfig &&
    !servers.some(({ id }) => id === server);
  if (!flow.some(lacksServer)) return flow;
  const shared = servers.find(({ z }) => !z);
  const server = (shared ?? SPARE_SERVER).id;
  return [
    ...(shared ? [] : [SPARE_SERVER]),
    ...flow.map((node) => (lacksServer(node) ? { ...node, server } : node)),
  ];
}

function register(host: MockHost, types: readonly string[]): void {
  const { nodeRed, run } = host;
  /** That of the server node which is starting. */
  let connection: HomeConnection;
  const waiting: (() => void)[] = [];
  // Nodes must be there to hear that the connection is up.
  nodeRed.api.events.on('flows:started', () => waiting.splice(0).forEach((connect) => connect()));
  const nodes = loadPackage({
    util: nodeRed.api.util,
    getNode: (id) => nodeRed.api.nodes.getNode(id),
    isStatusHeard: () => isStatusHeard,
    conditionLog: () => run().clues?.log,
    connect: () => new Promise((resolve) => waiting.push(resolve.bind(undefined, connection))),
    request: (request) => sessionOf(run()).request(request),
    stored: (id) => sessionOf(run()).stored(id),
  });

  function startServer({ node }: Mocked, config: FlowNode, session: Session): void {
    const { global } = node.context();
    const servers = (): Record<string, unknown> => fieldsOf(global.get('homeassistant'));
    const before = Object.keys(servers());
    const own = (connection = session.connect(({ event_type, data }) =>
      nodes.isHeard(node.id, event_type, data),
    ));
    node.on('close', () => own.close());
    // What the scenario put in context stays.
    const isScripted = Object.values(servers()).some((server) => !published.has(fieldsOf(server)));
    nodes.construct(node, isScripted ? { ...config, enableGlobalContextStore: false } : config);
    // Start-up code finds the states.
    for (const [name, server] of Object.entries(servers()))
      if (!before.includes(name))
        published.add(
          Object.assign(fieldsOf(server), { states: own.states, isConnected: true, isRunning: true }),
        );
  }

  function setUp(mocked: Mocked): void {
    const { node } = mocked;
    const session = sessionOf(mocked.run);
    const { home } = session;
    const config = currentSettings(
      mocked.config.type === SPARE_SERVER.type ? { ...mocked.config, type: 'server' } : mocked.config,
    );
    if (config.type === 'server') return startServer(mocked, config, session);
    if (config.type === 'api-get-history' || config.type === 'ha-api') home.keepHistory();
    if (config.type === 'ha-entity-config') adoptState(config, session);
    explainMissingStates(mocked, home);
    const on = node.on.bind(node) as (event: string, handler: InputHandler) => unknown;
    Object.assign(node, {
      on: (event: string, handler: InputHandler) =>
        on(event, event === 'input' ? session.guard(mocked, handler) : handler),
    });
    nodes.construct(node, config);
  }

  familyMock(family, setUp).register.call(
    { ...homeAssistantMock, types: [...types, SPARE_SERVER.type] },
    host,
  );
}

/** The entries of the `homeassistant` global that server nodes made. */
const published = new WeakSet<object>();

/** An entity of the flow's own starts in the state that the scenario gave it. */
function adoptState({ id, entityType, haConfig }: FlowNode, session: Session): void {
  const name = [haConfig]
    .flat()
    .map(fieldsOf)
    .find(({ property }) => property === 'name')?.value;
  const entity = session.home.states[entityIdOf(entityType, name, id)];
  if (!entity) return;
  const stored = session.stored(id);
  if (entityType === 'switch') stored.isEnabled = entity.state !== 'off';
  else if (entity.state !== 'unknown') stored.lastPayload ??= { state: valueOf(entity), attributes: {} };
}

export const homeAssistantMock: Mock = {
  ...familyMock(homeAssistant),
  // An action with a queue listens for the connection.
  isPassive: ({ type, queue = 'none' }) =>
    type === 'api-current-state' || (type === 'api-call-service' && queue === 'none'),
  controls: { states: statesControl, event: eventControl },
  prepare(flow) {
    isStatusHeard = flow.some(({ type }) => type === 'status');
    return withServers(flow, this.types);
  },
  unanswered: () =>
    'the Home Assistant in memory cannot answer this request; script a "reply" line for the node',
  register(host) {
    register(host, this.types);
  },
};
