export const TIME_UNITS = ['ns', 'us', 'ms', 's', 'min', 'h', 'd', 'excel'] as const;
export const TEXT_FORMATS = [
  'csv',
  'json',
  'influx-csv',
  'influx-json',
  'line-protocol',
  'mosquitto',
  'zigbee2mqtt',
  'tasmota',
] as const;
export const FILE_FORMATS = [...TEXT_FORMATS, 'xlsx', 'pcap'] as const;
export type TextFormat = (typeof TEXT_FORMATS)[number];
export type TimeUnit = (typeof TIME_UNITS)[number];
export type DateOrder = 'dmy' | 'mdy' | 'ymd';
export type DecimalMark = 'point' | 'comma';

/** The choices of an import. Each is named after its flag, and is worked out from the file if left out. */
export interface ImportOptions {
  as?: 'events' | 'states';
  entity?: string;
  format?: (typeof FILE_FORMATS)[number];
  encoding?: string;
  sheet?: string;
  year?: number;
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
  /** No flag: the events are used as they are, and pass through no mock of a broker or of Home Assistant. */
  direct?: boolean;
}
