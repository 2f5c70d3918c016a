import type { JsonObject } from '../../../../../base/input/json';
import { asNumbers } from '../../../../../base/input/long-integer';
import type { FlowRun } from '../..';
import { defineControl } from '../../../mocks/control';

export const devicesControl = defineControl<{ devices: JsonObject }, FlowRun>({
  setsScene: true,
  properties: { devices: { type: 'object' } },
  apply({ devices }, _channel, run) {
    // A device speaks straight to a node, which must be ready by then.
    run.nodeRed.dormant.wakeAll();
    run.devices.declare(asNumbers(devices));
  },
});
