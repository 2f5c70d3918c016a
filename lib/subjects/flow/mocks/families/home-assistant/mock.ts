import { InputError } from '../../../../../base/input/input-error';
import { defineControl } from '../../control';
import type { Message } from '../../../runtime/internals';
import type { Mock, MockRun } from '../../mock';
import { actAsKind, familyMock, type Mocked } from '../behaviour';
import { callService, currentState, waitUntil } from './request-nodes';
import { Home, type Entity, type EntityUpdate } from './home';
import { HomeNode } from './home-node';
import { homeAssistant } from './kinds';
import { stateCondition } from './settings';
import { allEvents, pollState, stateChanged, triggerState } from './event-nodes';

const BEHAVIOURS: Record<string, (node: HomeNode) => void> = {
  'server-state-changed': stateChanged,
  'trigger-state': triggerState,
  'poll-state': pollState,
  'server-events': allEvents,
  'api-current-state': currentState,
  'ha-wait-until': waitUntil,
  'api-call-service': callService,
};

const statesControl = defineControl<{ states: Record<string, string | number | EntityUpdate> }, MockRun>({
  setsScene: true,
  properties: {
    states: {
      type: 'object',
      additionalProperties: {
        type: ['string', 'number', 'object'],
        properties: {
          state: { type: ['string', 'number'] },
          attributes: { type: 'object' },
          last_changed: { type: 'string' },
        },
        additionalProperties: false,
      },
    },
  },
  apply({ states }, _channel, run) {
    for (const [id, given] of Object.entries(states)) {
      if (!/^[a-z\d_]+\.[a-z\d_]+$/.test(id))
        throw new InputError(`"${id}" is not an entity id, such as "light.hall"`);
      const update = typeof given === 'object' ? given : { state: given };
      if (update.last_changed !== undefined && Number.isNaN(Date.parse(update.last_changed)))
        throw new InputError(`"last_changed" of ${id} must be an ISO 8601 time`);
      const home = run.shared(Home);
      const before = home.states[id]?.state;
      home.update(id, update);
      const entity = home.states[id] as Entity;
      home.onReport?.(entity, given, entity.state !== before);
    }
  },
});

const eventControl = defineControl<{ event: string; data?: Message }, MockRun>({
  setsScene: false,
  properties: { event: { type: 'string' }, data: { type: 'object' } },
  apply({ event, data = {} }, _channel, run) {
    if (event === 'state_changed') throw new InputError('to change a state, use a "states" line');
    run.shared(Home).fire(event, data);
  },
});

/** The `homeassistant` global, under the server's name in camel case. */
function publishStates({ node, run }: Mocked, serverName: string): void {
  const words = serverName.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? ['home', 'assistant'];
  const key = words
    .map((word) => word.toLowerCase())
    .map((word, index) => (index === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1)))
    .join('');
  const { global } = node.context();
  const server = { states: run.shared(Home).states, services: {}, isConnected: true, isRunning: true };
  // What the scenario put in context stays.
  global.set('homeassistant', { [key]: server, ...(global.get('homeassistant') as object | undefined) });
}

function setUp(mocked: Mocked): void {
  const { config, run, node } = mocked;
  if (config.type === 'server') {
    if (config.enableGlobalContextStore !== false) publishStates(mocked, config.name ?? '');
    return;
  }
  // An export often leaves its server behind.
  if (mocked.kind.direction !== 'config' && !mocked.linked('server').id) publishStates(mocked, '');
  if (!config.version && stateCondition(config)) {
    run.warn(
      node,
      'its "halt if" is taken as "if state", as the package does today: a match goes to output 1',
    );
  }
  const homeNode = new HomeNode(mocked);
  const behave = BEHAVIOURS[config.type];
  if (behave) behave(homeNode);
  else actAsKind(mocked);
}

export const homeAssistantMock: Mock = {
  ...familyMock(homeAssistant, setUp),
  controls: { states: statesControl, event: eventControl },
};
