export { checkLog, type LogOptions, type LogVerdict, type LogViolation } from './log/check';
export { timeOf, type TimeOptions } from './event-time';
export { isTick, parseLog, type LogEntry } from './log/parse';
export type { Monitor, MonitorOptions, Views, Violation, Witness } from './contract';
export { createMonitor } from './engines';
export { parseSpecification, type Specification } from './specification';
export { identitiesOf } from './rules/identity';
export { Session } from './session';
export { LineFilter } from './session/lines';
