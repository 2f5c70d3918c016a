import type { FlowRun } from '..';
import { findNode } from '../inputs';
import { Silences } from '../../runtime/silences';
import { defineControl } from '../../mocks/control';

export const silenceControl = defineControl<{ silence: boolean }, FlowRun>({
  setsScene: true,
  properties: { silence: { type: 'boolean' } },
  apply: ({ silence }, channel, run) => run.shared(Silences).set(findNode(channel, run.plan).id, silence),
});
