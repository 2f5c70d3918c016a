// The classic format of libpcap: one header, then a record for each packet.
import { MAX_RECORD_BYTES, NANOSECONDS, type CaptureFile, type PacketRecord } from './capture-file';

const FILE_HEADER_BYTES = 24;

/** By the magic number: the nanoseconds in a tick, and the length of a record's header. */
const DIALECTS = new Map([
  [0xa1b2c3d4, { tick: 1000n, headerBytes: 16 }],
  [0xa1b23c4d, { tick: 1n, headerBytes: 16 }],
  [0xa1b2cd34, { tick: 1000n, headerBytes: 24 }],
]);

export function isPcap(magic: DataView): boolean {
  return DIALECTS.has(magic.getUint32(0)) || DIALECTS.has(magic.getUint32(0, true));
}

export function* pcapRecords(file: CaptureFile): Generator<PacketRecord> {
  const header = file.read(0, FILE_HEADER_BYTES, "the file's header");
  const little = DIALECTS.has(header.getUint32(0, true));
  const dialect = DIALECTS.get(header.getUint32(0, little));
  if (!dialect)
    throw file.damage(0, 'there is no pcap or pcapng header; save the capture in one of those formats');
  const version = header.getUint16(4, little);
  if (version !== 2) throw file.damage(4, `the pcap version is ${version}, and only 2 is known`);
  // The upper bits tell of a checksum after each frame.
  const linkType = header.getUint32(20, little) & 0xffff;
  const { tick, headerBytes } = dialect;

  for (let offset = FILE_HEADER_BYTES, number = 1; offset < file.size; number++) {
    const record = file.read(offset, headerBytes, `the header of packet ${number}`);
    const capturedLength = record.getUint32(8, little);
    if (capturedLength > MAX_RECORD_BYTES) {
      throw file.damage(offset, `the file is corrupt: packet ${number} claims ${capturedLength} bytes`);
    }
    file.expect(offset, headerBytes + capturedLength, `packet ${number}`);
    yield {
      timestamp:
        BigInt(record.getUint32(0, little)) * NANOSECONDS + BigInt(record.getUint32(4, little)) * tick,
      linkType,
      offset: offset + headerBytes,
      capturedLength,
      wireLength: record.getUint32(12, little),
    };
    offset += headerBytes + capturedLength;
  }
}
