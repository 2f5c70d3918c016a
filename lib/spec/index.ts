export { checkLog, type LogOptions, type LogVerdict, type LogViolation } from './log/check';
export { timeOf, type TimeOptions } from './event-time';
export { isTick, parseLog, type LogEntry } from './log/parse';
export type { Monitor, MonitorOptions, Violation, Witness } from './contract';
export { createMonitor } from './engines';
export { parseSpecification, type Specification } from './specification';
export { Session } from './session';
