import type { CheckMaker } from '../check';
import type { FindingKind } from '../finding';
import { badValue } from './bad-value';
import { clock } from './clock';
import { dead } from './dead';
import { error } from './error';
import { failedRequest } from './failed-request';
import { flapping } from './flapping';
import { gap } from './gap';
import { race } from './race';
import { restart } from './restart';
import { rule } from './rule';
import { sharedObject } from './shared-object';
import { startUp } from './start-up';
import { storm } from './storm';
import { textNumber } from './text-number';
import { unanswered } from './unanswered';
import { unavailable } from './unavailable';

export const CHECKS: Record<FindingKind, CheckMaker> = {
  error,
  'bad-value': badValue,
  storm,
  unanswered,
  restart,
  'start-up': startUp,
  'failed-request': failedRequest,
  unavailable,
  race,
  'shared-object': sharedObject,
  'text-number': textNumber,
  dead,
  gap,
  flapping,
  clock,
  rule,
};
