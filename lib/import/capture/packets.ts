import { toTagged } from '../../base/events/tagged';
import type { JsonObject } from '../../base/input/json';
import { CaptureFile, type PacketRecord } from './capture-file';
import type { Headers } from './headers';
import { LINK_READERS } from './links';
import { isPcap, pcapRecords } from './pcap';
import { isPcapng, pcapngRecords } from './pcapng';

const magicOf = (file: CaptureFile): DataView => file.read(0, 4, "the file's header");

export function startsAsCapture(name: string): boolean {
  const file = new CaptureFile(name);
  try {
    return file.size >= 4 && (isPcap(magicOf(file)) || isPcapng(magicOf(file)));
  } finally {
    file.close();
  }
}

export function recordsOf(file: CaptureFile): Generator<PacketRecord> {
  return isPcapng(magicOf(file)) ? pcapngRecords(file) : pcapRecords(file);
}

/** A packet's time, length and headers. */
export function fieldsOf(file: CaptureFile, record: PacketRecord): JsonObject {
  const { timestamp, linkType, offset, capturedLength, wireLength } = record;
  const headers: Headers = {};
  const frame = file.read(offset, capturedLength, 'a packet');
  LINK_READERS.get(linkType)?.(frame, Math.max(wireLength - capturedLength, 0), headers);
  return timestamp === undefined
    ? { length: wireLength, ...headers }
    : { timestamp: toTagged(timestamp), length: wireLength, ...headers };
}
