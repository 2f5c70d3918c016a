import type { FieldDifference } from '../../../kernel/comparison/field-rules';

/** Node-RED's ids of messages are random for real, and a Catch or Status node passes on what a node is called. */
const INCIDENTAL = /(^|\.)(_msgid|parts(\.parts)*\.id|(_?error|status)\.source\.name)$/;

/** Whether a field of a trace may change with a harmless edit. */
export const isIncidental = ({ path }: FieldDifference): boolean => INCIDENTAL.test(path.join('.'));
