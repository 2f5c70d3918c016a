export { checkLog, type LogOptions, type LogVerdict } from './check-log';
export { isTick, parseLog, type LogEntry } from './log';
export type { Monitor, MonitorOptions, Violation, Witness } from './contract';
export { createMonitor } from './monitor';
export { parseSpecification, type Specification } from './specification';
