// IPv4 and IPv6, and the TCP, UDP and ICMP headers in them.
import { SocketAddress } from 'node:net';
import { slice, type Headers } from './headers';

/** `length` is the segment's by the IP header, of which `segment` may hold only the start. */
type TransportReader = (segment: DataView, length: number, into: Headers) => void;

const [HOP_BY_HOP, ROUTING, FRAGMENT, AUTHENTICATION, DESTINATION_OPTIONS] = [0, 43, 44, 51, 60];
const EXTENSIONS = new Set([HOP_BY_HOP, ROUTING, FRAGMENT, AUTHENTICATION, DESTINATION_OPTIONS]);

const TRANSPORTS = new Map<number, { name: string; read: TransportReader }>([
  [1, { name: 'icmp', read: icmpWithEchoTypes(8, 0) }],
  [6, { name: 'tcp', read: readTcp }],
  [17, { name: 'udp', read: readUdp }],
  [58, { name: 'icmpv6', read: icmpWithEchoTypes(128, 129) }],
]);

export function readIp(packet: DataView, uncaptured: number, into: Headers): void {
  if (packet.byteLength < 20) return;
  const version = packet.getUint8(0) >> 4;
  if (version === 4) readIpv4(packet, packet.byteLength + uncaptured, into);
  else if (version === 6 && packet.byteLength >= 40) readIpv6(packet, packet.byteLength + uncaptured, into);
}

function readIpv4(packet: DataView, onWire: number, into: Headers): void {
  const headerBytes = (packet.getUint8(0) & 0x0f) * 4;
  // A sender whose network card splits the segments leaves the length at 0.
  const length = Math.min(packet.getUint16(2) || onWire, onWire);
  if (headerBytes < 20 || length < headerBytes) return;
  into.ipVersion = 4;
  into.source = ipv4At(packet, 12);
  into.destination = ipv4At(packet, 16);
  into.ttl = packet.getUint8(8);
  const fragment = packet.getUint16(6);
  if (fragment & 0x3fff) into.fragmentOffset = (fragment & 0x1fff) * 8;
  readTransport(packet.getUint8(9), slice(packet, headerBytes, length), length - headerBytes, into);
}

function readIpv6(whole: DataView, onWire: number, into: Headers): void {
  into.ipVersion = 6;
  into.source = ipv6At(whole, 8);
  into.destination = ipv6At(whole, 24);
  into.ttl = whole.getUint8(7);
  const length = Math.min(40 + (whole.getUint16(4) || onWire), onWire);
  const packet = slice(whole, 0, length);
  let [protocol, at] = [whole.getUint8(6), 40];
  while (EXTENSIONS.has(protocol) && !into.fragmentOffset && at + 8 <= packet.byteLength) {
    const units = packet.getUint8(at + 1);
    if (protocol === FRAGMENT) into.fragmentOffset = packet.getUint16(at + 2) & 0xfff8;
    const bytes = protocol === FRAGMENT ? 8 : protocol === AUTHENTICATION ? (units + 2) * 4 : (units + 1) * 8;
    [protocol, at] = [packet.getUint8(at), at + bytes];
  }
  readTransport(protocol, slice(packet, at), length - at, into);
}

function readTransport(protocol: number, segment: DataView, length: number, into: Headers): void {
  const transport = TRANSPORTS.get(protocol);
  into.protocol = transport?.name ?? String(protocol);
  if (!into.fragmentOffset) transport?.read(segment, length, into);
}

function readTcp(segment: DataView, length: number, into: Headers): void {
  if (segment.byteLength < 20) return;
  into.sourcePort = segment.getUint16(0);
  into.destinationPort = segment.getUint16(2);
  into.sequence = segment.getUint32(4);
  into.acknowledgement = segment.getUint32(8);
  const flags = segment.getUint8(13);
  into.tcpFlags = flags;
  into.syn = (flags & 0x02) !== 0;
  into.ack = (flags & 0x10) !== 0;
  into.fin = (flags & 0x01) !== 0;
  into.rst = (flags & 0x04) !== 0;
  into.psh = (flags & 0x08) !== 0;
  into.urg = (flags & 0x20) !== 0;
  into.windowSize = segment.getUint16(14);
  const headerBytes = (segment.getUint8(12) >> 4) * 4;
  if (headerBytes >= 20 && headerBytes <= length) into.payloadLength = length - headerBytes;
}

function readUdp(segment: DataView, length: number, into: Headers): void {
  if (segment.byteLength < 8) return;
  into.sourcePort = segment.getUint16(0);
  into.destinationPort = segment.getUint16(2);
  into.payloadLength = length - 8;
}

function icmpWithEchoTypes(...echoTypes: number[]): TransportReader {
  return (segment, length, into) => {
    if (segment.byteLength < 2) return;
    into.icmpType = segment.getUint8(0);
    into.icmpCode = segment.getUint8(1);
    if (segment.byteLength < 8 || !echoTypes.includes(into.icmpType)) return;
    into.icmpId = segment.getUint16(4);
    into.icmpSequence = segment.getUint16(6);
    into.payloadLength = length - 8;
  };
}

function ipv4At(view: DataView, at: number): string {
  return `${view.getUint8(at)}.${view.getUint8(at + 1)}.${view.getUint8(at + 2)}.${view.getUint8(at + 3)}`;
}

// SocketAddress only holds an address, and writes it in the standard short form.
function ipv6At(view: DataView, at: number): string {
  const groups = Array.from({ length: 8 }, (_, index) => view.getUint16(at + index * 2).toString(16));
  return new SocketAddress({ address: groups.join(':'), family: 'ipv6' }).address;
}
