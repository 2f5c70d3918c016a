// A scenario's `states` and `event` lines.
import { InputError } from '../../../../../base/input/input-error';
import type { Message } from '../../../runtime/internals';
import { defineControl } from '../../control';
import type { MockRun } from '../../mock';
import { pick } from '../kind';
import { Home, type Context, type EntityUpdate } from './server/home';
import type { Placement } from './server/registry';
import { ENTITY_ID } from './server/services';

type Given = string | number | (EntityUpdate & Placement);

const TEXT = { type: 'string' };
const CONTEXT = {
  type: 'object',
  properties: { id: TEXT, parent_id: { type: ['string', 'null'] }, user_id: { type: ['string', 'null'] } },
  additionalProperties: false,
};
const PLACEMENT = { area: TEXT, floor: TEXT, device: TEXT, labels: { type: 'array', items: TEXT } };

export const statesControl = defineControl<{ states: Record<string, Given> }, MockRun>({
  setsScene: true,
  properties: {
    states: {
      type: 'object',
      additionalProperties: {
        type: ['string', 'number', 'object'],
        properties: {
          state: { type: ['string', 'number'] },
          attributes: { type: 'object' },
          last_changed: TEXT,
          context: CONTEXT,
          ...PLACEMENT,
        },
        additionalProperties: false,
      },
    },
  },
  apply({ states }, _channel, run) {
    const home = run.shared(Home);
    home.script.hasSetStates = true;
    for (const [id, given] of Object.entries(states)) {
      if (!ENTITY_ID.test(id)) throw new InputError(`"${id}" is not an entity id, such as "light.hall"`);
      if (typeof given === 'object') {
        if (given.last_changed !== undefined && Number.isNaN(Date.parse(given.last_changed)))
          throw new InputError(`"last_changed" of ${id} must be an ISO 8601 time`);
        const placement = pick({ ...given }, ...Object.keys(PLACEMENT));
        if (Object.keys(placement).length > 0) home.registry.place(id, placement);
      }
      home.report(id, given);
    }
  },
});

export const eventControl = defineControl<
  { event: string; data?: Message; context?: Partial<Context> },
  MockRun
>({
  setsScene: false,
  properties: { event: TEXT, data: { type: 'object' }, context: CONTEXT },
  apply({ event, data = {}, context }, _channel, run) {
    if (event === 'state_changed') throw new InputError('to change a state, use a "states" line');
    const home = run.shared(Home);
    home.fire(event, data, home.context(context));
  },
});
