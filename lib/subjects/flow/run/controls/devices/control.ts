import type { JsonObject } from '../../../../../base/input/json';
import { asNumbers } from '../../../../../base/input/long-integer';
import type { FlowRun } from '../..';
import { defineControl } from '../../../mocks/control';

export const devicesControl = defineControl<{ devices: JsonObject }, FlowRun>({
  setsScene: true,
  properties: { devices: { type: 'object' } },
  apply: ({ devices }, _channel, run) => run.devices.declare(asNumbers(devices)),
});
