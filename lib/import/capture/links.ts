// Link layers, by the numbers that capture files give them.
import { slice, type Headers } from './headers';
import { readIp } from './internet';

/** `uncaptured` counts the bytes of the packet that came after those in `frame`. */
type LinkReader = (frame: DataView, uncaptured: number, into: Headers) => void;

const IP_ETHER_TYPES = new Set([0x0800, 0x86dd]);
const VLAN_ETHER_TYPES = new Set([0x8100, 0x88a8, 0x9100]);
const ARP = 0x0806;
const FIRST_ETHER_TYPE = 0x0600;
const ETHERNET_DEVICES = new Set([1, 772]);
// IPv4, and then IPv6 as Linux, Windows, OpenBSD, FreeBSD and macOS number it.
const IP_FAMILIES = new Set([2, 10, 23, 24, 28, 30]);

const ethernet: LinkReader = (frame, uncaptured, into) => {
  if (frame.byteLength < 14) return;
  into.sourceMac = macAt(frame, 6);
  into.destinationMac = macAt(frame, 0);
  readTagged(frame.getUint16(12), slice(frame, 14), uncaptured, into);
};

const linuxCooked: LinkReader = (frame, uncaptured, into) => {
  if (frame.byteLength < 16) return;
  if (ETHERNET_DEVICES.has(frame.getUint16(2)) && frame.getUint16(4) === 6) into.sourceMac = macAt(frame, 6);
  readTagged(frame.getUint16(14), slice(frame, 16), uncaptured, into);
};

const linuxCooked2: LinkReader = (frame, uncaptured, into) => {
  if (frame.byteLength < 20) return;
  if (ETHERNET_DEVICES.has(frame.getUint16(8)) && frame.getUint8(11) === 6) into.sourceMac = macAt(frame, 12);
  readTagged(frame.getUint16(0), slice(frame, 20), uncaptured, into);
};

// The family is in the byte order of the machine that captured it, which need not be the file's.
const loopback: LinkReader = (frame, uncaptured, into) => {
  if (frame.byteLength < 4) return;
  if (IP_FAMILIES.has(frame.getUint32(0)) || IP_FAMILIES.has(frame.getUint32(0, true))) {
    readIp(slice(frame, 4), uncaptured, into);
  }
};

export const LINK_READERS: ReadonlyMap<number, LinkReader> = new Map([
  [0, loopback],
  [1, ethernet],
  [12, readIp],
  [14, readIp],
  [101, readIp],
  [108, loopback],
  [113, linuxCooked],
  [228, readIp],
  [229, readIp],
  [276, linuxCooked2],
]);

function readTagged(firstType: number, body: DataView, uncaptured: number, into: Headers): void {
  let [etherType, at] = [firstType, 0];
  for (; VLAN_ETHER_TYPES.has(etherType) && at + 4 <= body.byteLength; at += 4) {
    into.vlan ??= body.getUint16(at) & 0x0fff;
    etherType = body.getUint16(at + 2);
  }
  if (etherType >= FIRST_ETHER_TYPE) into.etherType = etherType;
  if (etherType === ARP) into.protocol = 'arp';
  else if (IP_ETHER_TYPES.has(etherType)) readIp(slice(body, at), uncaptured, into);
}

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

function macAt(view: DataView, at: number): string {
  return [0, 1, 2, 3, 4, 5].map((index) => HEX[view.getUint8(at + index)]).join(':');
}
