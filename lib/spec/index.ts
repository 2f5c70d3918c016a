export { checkLog, type LogOptions, type LogVerdict } from './check-log';
export { isTick, parseLog, type LogEntry } from './log';
export { createMonitor, type Monitor, type MonitorOptions, type Violation } from './monitor';
export { parseSpecification, type Specification } from './specification';
