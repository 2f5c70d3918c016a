export const TIME_UNITS = ['ns', 'us', 'ms', 's', 'min', 'h', 'd', 'excel'] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];
export type DateOrder = 'dmy' | 'mdy' | 'ymd';
export type DecimalMark = 'point' | 'comma';

/** The choices of an import. Each is named after its flag, and is worked out from the file if left out. */
export interface ImportOptions {
  timeField?: string;
  timeUnit?: TimeUnit;
  dateOrder?: DateOrder;
  timezone?: string;
  /** Milliseconds. */
  interval?: number;
  relative?: boolean;
  channel?: string;
  channelField?: string;
  topic?: string;
  topicField?: string;
  fields?: string[];
  textFields?: string[];
  flat?: boolean;
  decimal?: DecimalMark;
  delimiter?: string;
  headerLine?: number;
  list?: string;
  skipBadRows?: boolean;
}
