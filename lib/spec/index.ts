export { checkLog, type LogOptions, type LogVerdict, type LogViolation } from './check-log';
export { timeOf, type TimeOptions } from './event-time';
export { isTick, parseLog, type LogEntry } from './log';
export type { Monitor, MonitorOptions, Violation, Witness } from './contract';
export { createMonitor } from './monitor';
export { parseSpecification, type Specification } from './specification';
