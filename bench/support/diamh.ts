import path from 'node:path';
import { describeFlow } from '../../app/subjects';
import { findScenarios } from '../../lib/base/events/scenario-files';
import { readSource } from '../../lib/base/input/files';

const EXAMPLES = path.resolve(__dirname, '../../../examples');

/** The DiaMH example, in the form that a campaign takes. */
export const diamh = {
  subject: describeFlow(readSource(path.join(EXAMPLES, 'DiaMH.json'))),
  scenarios: findScenarios([path.join(EXAMPLES, 'diamh/scenarios')]),
  specification: readSource(path.join(EXAMPLES, 'diamh/diamh.rml')),
};
